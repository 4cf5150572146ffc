import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { adopt } from './adoption'

const digest = (token) => createHash('sha256').update(token).digest('hex')

function seen(digit, name, token, argv = []) {
  const env = { PEER_PERSONALITY: name, PEER_RUNTIME: 'claude', MUSTER_PEER_TOKEN: token }
  return { id: `p_${String(digit).repeat(12)}`, pid: digit, env, argv, cwd: '/work' }
}

test('a peer with no record gets the defaults, whatever it was started with', () => {
  const { peers, guessed } = adopt(
    [],
    [],
    [seen(1, 'ada', 'a', ['--dangerously-skip-permissions'])],
  )
  expect(guessed).toEqual(['ada'])
  expect(peers[0].config).toEqual({
    ...DEFAULT_CONFIG,
    name: 'ada',
    runtime: 'claude',
    cwd: '/work',
  })
  expect(peers[0].launch).toMatchObject({ credential: digest('a'), leniency: 'unknown' })
})

test('it gets no name or credential that is reserved or another’s', () => {
  const [ada] = adopt([], [], [seen(1, 'ada', 'a')]).peers
  const guest = { name: 'cy', credential: digest('c') }
  const claims = [
    seen(2, 'ada', 'a'),
    seen(3, 'cy', 'c'),
    seen(4, 'owner', 'x'),
    seen(5, 'eve', 'x'),
  ]
  const { peers } = adopt([ada], [guest], claims)
  expect(peers.map(({ config, launch }) => [config.name, launch.credential])).toEqual([
    ['ada', digest('a')],
    ['found-222222222222', ''],
    ['found-333333333333', ''],
    ['found-444444444444', ''],
    ['eve', ''],
  ])
})

test('a record that is behind keeps its settings, and takes the launch that runs', () => {
  const [ada] = adopt([], [], [seen(1, 'ada', 'old')]).peers
  const stale = { ...ada, config: { ...ada.config, model: 'opus' } }
  const { peers, guessed } = adopt([stale], [], [seen(1, 'other', 'new')])
  expect(guessed).toEqual([])
  expect(peers).toMatchObject([{ config: stale.config, launch: { credential: digest('new') } }])
})
