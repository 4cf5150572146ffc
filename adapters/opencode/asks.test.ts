import { expect, test } from 'vitest'
import type { PermissionRequest } from './api'
import { permissionAsk } from './asks'

const origin = { cwd: '/srv/shop', subagent: null }

const request = (permission: string, metadata: Record<string, unknown>): PermissionRequest => ({
  id: 'per_1',
  sessionID: 'ses_1',
  patterns: ['/srv/other/*'],
  permission,
  metadata,
})

test('a command whose input is unknown does not claim a folder', () => {
  expect(permissionAsk(request('bash', { command: 'ls' }), null, origin)).toMatchObject({
    kind: 'command',
    content: 'ls',
    details: [expect.stringContaining('did not say')],
  })
})

test('a patch names what it moves and deletes', () => {
  const files = [
    { filePath: '/srv/shop/a', type: 'move', movePath: '/srv/shop/b' },
    { filePath: '/srv/shop/c', type: 'delete' },
  ]
  const diff = 'Index: a\n=====\n--- a\n+++ a\n'
  expect(
    permissionAsk(request('edit', { filepath: 'a, c', diff, files }), null, origin),
  ).toMatchObject({
    content: '--- a\n+++ a',
    details: ['moves /srv/shop/a to /srv/shop/b', 'deletes /srv/shop/c'],
  })
})

test.each(['external_directory', 'bash'])('%s with unknown fields is shown whole', (permission) => {
  const call = { tool: 'read', input: { filePath: '/srv/other/a' } }
  const ask = permissionAsk(request(permission, { extra: 1 }), call, origin)
  expect(ask).toMatchObject({ kind: 'tool', summary: `${permission} /srv/other/*` })
  expect(JSON.parse(ask.content)).toEqual({ patterns: ['/srv/other/*'], extra: 1, call })
})
