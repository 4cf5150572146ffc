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
    handling: 'owner-only',
  })
})

const outside = { filepath: '/srv/other/a' }

test.each([
  ['read', {}, 'read', { filePath: '.env' }, { paths: ['/srv/shop/.env'], handling: 'usual' }],
  ['read', { server: 's' }, 'read_mcp_resource', { uri: 'a:b' }, { paths: [] }],
  ['grep', {}, 'grep', { pattern: 'a' }, { paths: ['/srv/shop'] }],
  ['glob', {}, 'glob', { path: '../other' }, { paths: ['/srv/other'] }],
  [
    'external_directory',
    outside,
    'read',
    {},
    { tool: 'external_directory', paths: ['/srv/other/a'] },
  ],
  [
    'external_directory',
    { command: 'cat a', directories: ['/srv/other'] },
    'bash',
    { workdir: '../other' },
    { kind: 'command', content: 'cat a', cwd: '/srv/other', paths: [] },
  ],
  ['doom_loop', { tool: 'read' }, 'read', { filePath: 'a' }, { handling: 'owner-only', paths: [] }],
])('%s with %j, from %s', (permission, metadata, tool, input, card) => {
  expect(permissionAsk(request(permission, metadata), { tool, input }, origin)).toMatchObject(card)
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
  expect(ask).toMatchObject({
    kind: 'tool',
    summary: `${permission} /srv/other/*`,
    handling: 'owner-only',
  })
  expect(JSON.parse(ask.content)).toEqual({ patterns: ['/srv/other/*'], extra: 1, call })
})
