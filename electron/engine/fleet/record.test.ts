import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { launchFingerprint, PeerRecord } from './record'

const { writableRoots: _, ...olderConfig } = DEFAULT_CONFIG

const stored = (config: object): PeerRecord =>
  PeerRecord.parse({
    id: 'p_0123456789ab',
    config: { ...olderConfig, name: 'api', runtime: 'example', cwd: '/srv/api', ...config },
    env: {},
    status: { state: 'asleep' },
    since: 0,
    conversation: null,
    launch: null,
    lastExit: null,
    task: null,
    lastMessage: null,
    unread: 0,
    pinned: false,
    position: 0,
  })

test('a record that was stored without writable roots has none', () => {
  expect(stored({}).config.writableRoots).toEqual([])
})

test('a change of writable roots needs a restart', () => {
  const widened = stored({ writableRoots: ['/srv/data'] })
  expect(launchFingerprint(widened)).not.toBe(launchFingerprint(stored({})))
})

test('a launch from before there were tiers needs no restart, until one is chosen', () => {
  const { tier, bindings, delegation, review, globalInstructions, items, ...first } = stored(
    {},
  ).config
  const settings = ['/srv/api', 'gated', null, null, [], 'inline', [], {}, [], 'append']
  const before = createHash('sha256').update(JSON.stringify(settings)).digest('hex')
  expect(launchFingerprint(PeerRecord.parse({ ...stored({}), config: first }))).toBe(before)
  expect(launchFingerprint(stored({ tier: 'sweep' }))).not.toBe(before)
})

test('a setting that is wrong fails a safe parse, and does not throw', () => {
  const record = stored({})
  const damaged = { ...record, config: { ...record.config, approval: 'gatde' } }
  expect(PeerRecord.safeParse(damaged).success).toBe(false)
})
