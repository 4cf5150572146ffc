import { expect, test } from 'vitest'
import type { Ask } from '#shared/approval'
import { type Card, toCard } from './asks'
import type { FileChange, WorkItem } from './protocol'

function read(method: string, params: object, changes?: FileChange[]): Card | null {
  const request = { id: 1, method, params: { threadId: 't', turnId: 'u', itemId: 'i', ...params } }
  const items: WorkItem[] = changes
    ? [{ type: 'fileChange', id: 'i', status: 'inProgress', changes }]
    : []
  return toCard(request, { cwd: '/srv/shop', subagent: null, items })
}

const card = (...args: Parameters<typeof read>): Ask | null => read(...args)?.ask ?? null

const ELICITATION = 'mcpServer/elicitation/request'
const form = (properties: object, required: string[] = []): object => ({
  serverName: 's',
  mode: 'form',
  message: 'Sure?',
  requestedSchema: { properties, required },
})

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

test.each([
  [{}, 'usual'],
  [{ proposedExecpolicyAmendment: ['ls'], kind: 'command', environmentId: 'local' }, 'usual'],
  [{ additionalPermissions: { network: true } }, 'owner-only'],
  [{ networkApprovalContext: { host: 'a.example' } }, 'owner-only'],
  [{ networkApprovalContext: { host: 'a.example' }, command: null }, 'owner-only'],
  [{ kind: 'writeStdin' }, 'owner-only'],
  [{ environmentId: 'remote' }, 'owner-only'],
  [{ cwd: null }, 'owner-only'],
  [{ fieldOfALaterVersion: 1 }, 'owner-only'],
])('a command with %j is handled as %s', (fields, handling) => {
  expect(card(COMMAND, { command: 'ls', cwd: '/srv', ...fields })).toMatchObject({ handling })
})

test('wider permissions are for the owner to grant, and for one turn', () => {
  const network = { enabled: true }
  const asked = read('item/permissions/requestApproval', {
    permissions: { network, fileSystem: null },
  })
  expect(asked?.ask.handling).toBe('owner-only')
  expect(asked?.result({ verdict: 'allow' })).toEqual({ permissions: { network }, scope: 'turn' })
})

test('a form takes typed answers, and refuses those that do not fit', () => {
  const fields = {
    size: { type: 'string', oneOf: [{ const: 's', title: 'Small' }] },
    count: { type: 'integer', title: 'How many' },
    rush: { type: 'boolean' },
    note: { type: 'string' },
  }
  const asked = read(ELICITATION, form(fields, ['size', 'count', 'rush']))
  const answer = (...answers: string[]) => asked?.result({ verdict: 'allow', answers })
  expect(answer('s', '3', 'No', '(leave empty)')).toEqual({
    action: 'accept',
    content: { size: 's', count: 3, rush: false },
  })
  expect(() => answer('xl', '3', 'No', 'a')).toThrow('"size" takes one of s')
  expect(() => answer('s', '2.5', 'No', 'a')).toThrow('"How many" takes a whole number')
  expect(card(ELICITATION, form({}))).toMatchObject({ kind: 'tool', handling: 'owner-only' })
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
  expect(ask).toMatchObject({ paths: ['/srv/a', '/srv/b', '/srv/c'], handling: 'owner-only' })
})

test.each([
  ['a patch whose changes are unknown', PATCH, {}],
  ['a command with no text', COMMAND, { command: null }],
  ['a form with a list', ELICITATION, form({ tags: { type: 'array' } })],
  ['a link to open', ELICITATION, { ...form({}), mode: 'url' }],
  ['an offer of a plugin', ELICITATION, { ...form({}), _meta: { codex_approval_kind: 'other' } }],
  [
    'a question for a secret',
    'item/tool/requestUserInput',
    { questions: [{ id: 'a', question: 'Token?', isSecret: true }] },
  ],
  ['an unknown request', 'item/other/requestApproval', { command: 'ls' }],
])('%s gets no card', (_, method, params) => {
  expect(card(method, params)).toBeNull()
})
