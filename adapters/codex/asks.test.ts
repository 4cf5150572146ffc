import { expect, test } from 'vitest'
import type { Ask } from '#shared/approval'
import { toAsk } from './asks'
import type { FileChange } from './protocol'

function card(method: string, params: object, changes?: FileChange[]): Ask | null {
  const request = { id: 1, method, params: { threadId: 't', turnId: 'u', itemId: 'i', ...params } }
  return toAsk(request, { cwd: '/srv/shop', subagent: null, changesOf: () => changes })
}

const COMMAND = 'item/commandExecution/requestApproval'
const PATCH = 'item/fileChange/requestApproval'

test("a command is shown as it runs, not as Codex's digest of it, with all that it is granted", () => {
  const ask = card(COMMAND, {
    kind: 'command',
    command: "/bin/bash -lc 'cat a; rm b'",
    commandActions: [{ type: 'read', command: 'cat a' }],
    cwd: '/srv/other',
    reason: 'Only reads',
    networkApprovalContext: null,
    additionalPermissions: { network: true },
  })
  expect(ask).toMatchObject({
    content: "/bin/bash -lc 'cat a; rm b'",
    cwd: '/srv/other',
    note: 'Only reads',
    details: ['additionalPermissions: {"network":true}'],
  })
})

test('a patch shows every file, and says what it moves and deletes', () => {
  const ask = card(PATCH, { grantRoot: '/srv' }, [
    {
      path: '/srv/a',
      kind: { type: 'update', move_path: '/srv/b' },
      diff: '@@ -1 +1 @@\n-1\n+2\n',
    },
    { path: '/srv/c', kind: { type: 'delete' }, diff: 'gone\n' },
  ])
  expect(ask?.content).toMatch(
    /^--- \/srv\/a\n\+\+\+ \/srv\/b\n.*\n-1\n\+2\n--- \/srv\/c\n.*-gone$/s,
  )
  expect(ask?.details).toEqual(['moves /srv/a to /srv/b', 'deletes /srv/c', 'grantRoot: "/srv"'])
})

test.each([
  ['a patch whose changes are unknown', PATCH, {}],
  ['a command with no text', COMMAND, { command: null }],
  ["an MCP server's own form", 'mcpServer/elicitation/request', { serverName: 's', message: '?' }],
  ['an unknown request', 'item/other/requestApproval', { command: 'ls' }],
])('%s gets no card', (_, method, params) => {
  expect(card(method, params)).toBeNull()
})
