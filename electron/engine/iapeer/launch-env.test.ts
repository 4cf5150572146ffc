import fc from 'fast-check'
import { expect, test } from 'vitest'
import { adapterFor } from '#adapters/registry'
import { DEFAULT_CONFIG } from '#shared/peer'
import { effectOf } from './launch-env'

const started = (runtime, PEER_START_ARGS) => effectOf({ PEER_START_ARGS }, adapterFor(runtime))

test.each([
  ['claude', '--model opus --effort=high', { model: 'opus', effort: 'high' }],
  ['claude', ` --model haiku\t--model 'opus[1m]' `, { model: 'opus[1m]' }],
  ['claude', '--add-dir /a /b --model=opus', { model: 'opus', args: ['--add-dir', '/a', '/b'] }],
  ['codex', '-m one -c model_reasoning_effort="low"', { model: 'one', effort: 'low' }],
  ['codex', `-c 'model="one"' -c a.b=1`, { model: 'one', args: ['-c', 'a.b=1'] }],
  ['codex', '-mone --config=model_reasoning_effort=low', { model: 'one', effort: 'low' }],
  ['opencode', '-m a/b --log-level INFO', { model: 'a/b', args: ['--log-level', 'INFO'] }],
])('%s %s becomes settings', (runtime, line, settings) => {
  expect(started(runtime, line)).toEqual({ settings, variables: {}, notes: [] })
})

test.each([
  ['claude', '--permission-mode bypassPermissions', /--permission-mode\. It changes permissions/],
  ['claude', '--effort huge', /no effort "huge"/],
  ['claude', '--model', /must not be empty/],
  ['claude', '--model opus hello', /one word/],
  ['claude', 'hello', /not a flag/],
  ['codex', '-c approval_policy=never', /changes permissions/],
  ['opencode', '--model plain', /provider\/model/],
])('%s %s is left out, with the reason', (runtime, line, reason) => {
  const { settings, notes } = started(runtime, line)
  expect(settings).toEqual({})
  expect(notes).toEqual([expect.stringMatching(reason)])
})

test('disallowed tools add up, for a runtime that has them', () => {
  const pairs = {
    PEER_DISALLOWED_TOOLS: 'WebFetch, Bash(git push:*)',
    PEER_START_ARGS: '--disallowed-tools Edit WebFetch',
  }
  expect(effectOf(pairs, adapterFor('claude')).settings).toEqual({
    disallowedTools: ['WebFetch', 'Bash(git push:*)', 'Edit'],
  })
  expect(effectOf(pairs, adapterFor('codex')).notes[0]).toMatch(/no disallowedTools/)
  expect(effectOf({ PEER_DISALLOWED_TOOLS: '' }, adapterFor('codex')).notes).toEqual([])
})

test('variables that would disguise or ungate the peer are left out', () => {
  const pairs = { MUSTER_HOME: '/x', CLAUDECODE: '1', CLAUDE_CODE_SIMPLE: '1', PATH: '/a:$PATH' }
  const { variables, notes } = effectOf(pairs, adapterFor('claude'))
  expect(variables).toEqual({ PATH: '/a:$PATH' })
  expect(notes).toHaveLength(4)
  expect(notes.at(-1)).toMatch(/^PATH is passed as written/)
})

test('quotes that an editor has curled are pointed out, since the value is masked', () => {
  expect(effectOf({ KEY: '“a”' }, adapterFor('codex')).notes).toEqual([
    expect.stringMatching(/^KEY keeps its typographic quotes/),
  ])
})

test('no line gives a bypass flag, or anything that the adapter would refuse', () => {
  const words = fc.constantFrom(
    ...['--dangerously-skip-permissions', '--yolo', '--auto', '--permission-mode=auto', '-c', '-a'],
    ...['--model', '-m', 'a/b', '--effort', 'low', '--', '-', '--verbose', 'sandbox_mode=x', 'x=1'],
    ...['--log-level', '--enable', '--disallowedTools', '"--yolo"', '--model=--auto'],
  )
  const runtimes = fc.constantFrom('claude', 'codex', 'opencode')
  const bypass = { claude: /^--(dang|perm)/, codex: /^(--yolo|-a)/, opencode: /^--auto/ }
  fc.assert(
    fc.property(runtimes, fc.array(words), (runtime, line) => {
      const { settings } = started(runtime, line.join(' '))
      adapterFor(runtime).check({ ...DEFAULT_CONFIG, ...settings }, null)
      expect(settings.args?.join(' ') ?? '').not.toMatch(
        runtime === 'codex' ? /sandbox/ : /--model/,
      )
      const given = Object.values(settings).flat()
      expect(given.filter((word) => bypass[runtime].test(word))).toEqual([])
    }),
    { seed: 4, numRuns: 400 },
  )
})
