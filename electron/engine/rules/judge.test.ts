import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { Ask } from '#shared/approval'
import { describeRule, RuleMatch } from '#shared/rule'
import { shellLine } from '#shared/shell'
import { inScope, judge, propose } from './judge'
import { readRequest } from './reading'
import { TestGround } from './test-ground'

const ground = new TestGround()
const { root, home, cwd, muster } = ground
mkdirSync(join(root, 'outside', 'deep'), { recursive: true })
const LINKS = {
  'src/out': join(root, 'outside', 'deep'),
  'src/dangling': join(root, 'outside', 'not-yet'),
  'src/roundabout': 'out/../a',
  'src/fleet': muster,
  docs: join(root, 'outside'),
  alias: 'src',
  '../../.claude': 'dotfiles',
}
for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, join(cwd, name))

describe('a path rule', () => {
  test.each([
    ['src/**', 'src/new/folder/.a', 'allow'],
    ['src', 'alias/a', 'allow'],
    ['~/code/*/src/*.{ts,tsx}', 'lib/../src/a.ts', 'allow'],
    ['**/(auth)/*', 'app/(auth)/a', 'allow'],
    ['**/(auth)/*', 'app/auth/a', 'owner'],
    ['src/*', 'src/a/b', 'owner'],
    ['src', 'src-old/a', 'owner'],
    ['src/**', 'src/../a', 'owner'],
    ['src/**', 'src/out/a', 'owner'],
    ['src/**', 'src/out/../a', 'owner'],
    ['src/**', 'src/dangling', 'owner'],
    ['src/**', 'src/roundabout', 'owner'],
    ['docs/**', 'docs/a', 'owner'],
    [`${cwd}/docs/**`, `${root}/outside/a`, 'allow'],
    ['**', '../other/a', 'owner'],
    ['**', '.git/hooks/pre-commit', 'owner'],
  ])('%s on %s: %s', (glob, path, verdict) =>
    expect(ground.verdict([`allow path ${glob}`], ground.edit(path))).toBe(verdict),
  )

  test('follows links in a path that is padded past what a system would open', () => {
    const padded = `src/${'x'.repeat(5000)}/../out/a`
    expect(ground.verdict(['allow path src'], ground.edit(padded))).toBe('owner')
  })

  test('needs every path, and at least one', () => {
    expect(ground.verdict(['allow path src'], ground.edit('src/a', 'b'))).toBe('owner')
    expect(ground.verdict(['allow path /**'], ground.edit())).toBe('owner')
    expect(ground.verdict(['allow path /**'], ground.tool('WebFetch'))).toBe('owner')
    expect(ground.verdict(['allow path /**'], 'ls > a')).toBe('owner')
  })

  test('covers a redirection from every folder that it may run in', () => {
    const rules = ['allow command ls', 'allow command cd', 'allow path src']
    expect(ground.verdict(rules, 'cd src && ls > a')).toBe('allow')
    expect(ground.verdict(rules, 'cd src; ls > a')).toBe('owner')
    expect(ground.verdict(rules, 'ls || cd src && ls > a')).toBe('owner')
    expect(ground.verdict(rules, 'ls > src/out/a')).toBe('owner')
  })

  test('denies under any name, and stops an allowed command that mentions the file', () => {
    const rules = ['allow path /**', 'allow command cat', 'deny path **/.env', 'deny path docs']
    for (const path of ['src/.env', '.ENV', '.env/a', 'a\nb/.env', `${root}/outside/a`])
      expect(ground.verdict(rules, ground.edit('fine', path)), path).toBe('deny')
    expect(ground.verdict(rules, 'cat a > .env')).toBe('deny')
    expect(ground.verdict(rules, 'rm .env')).toBe('deny')
    expect(ground.verdict(rules, 'cat .env')).toBe('owner')
    expect(ground.verdict(rules, 'cat a')).toBe('allow')
  })
})

test('a tool rule allows a tool and denies anything of that name', () => {
  expect(ground.verdict(['allow tool WebFetch'], ground.tool('WebFetch'))).toBe('allow')
  expect(ground.verdict(['allow tool WebFetch'], ground.tool('WebSearch'))).toBe('owner')
  expect(ground.verdict(['allow tool Run'], ground.command('ls', { tool: 'Run' }))).toBe('owner')
  expect(ground.verdict(['allow command ls', 'deny tool Bash'], 'ls')).toBe('deny')
})

describe('whatever is allowed', () => {
  const rules = ['allow path /**', 'allow tool Read', 'allow command cat', 'allow command cd']

  test.each<Ask | string>([
    ground.edit(`${muster}/settings.json`),
    ground.edit('src/fleet/settings.json'),
    ground.edit(`${ground.home}/.iapeer/IAPEER.md`),
    ground.edit('.claude/settings.local.json'),
    ground.edit(`${home}/dotfiles/hooks/a`),
    ground.edit('.mcp.json'),
    ground.edit('.Codex/config.toml'),
    ground.edit('opencode.jsonc'),
    ground.edit(`${home}/.config/opencode/plugin/a.js`),
    ground.tool('Read', { nested: [{ file: '~/fleet/run/owner.token' }] }),
    'cat ~/fleet/run/owner.token',
    'cat --file=../../fleet/a',
    'cat a > src/fleet/a',
    `cat "open('${muster}/a')"`,
    'cat -r ~',
    'cat /proc/self/cwd/a',
    'cd src && cat fleet/a',
  ])('settings go to the owner (%#)', (ask) => {
    expect(ground.verdict(rules, ask)).toBe('owner')
    expect(ground.read(ask).obstacle).toContain('settings')
  })

  test('so do settings that a variable has moved, but not their neighbours', () => {
    const ask = ground.edit(`${root}/moved/config.toml`)
    const territory = ground.territory({ CODEX_HOME: `${root}/moved` })
    const { obstacle } = readRequest(ask, { runtime: 'claude', leniency: null }, territory)
    expect(obstacle).toContain('settings')
    expect(ground.verdict(rules, ask)).toBe('allow')
    expect(ground.verdict(rules, ground.edit(`${muster}-two/a`, '.claude/worktrees/a/b'))).toBe(
      'allow',
    )
  })

  test.each<Partial<Ask>>([
    { handling: 'owner-only' },
    { handling: 'breaker' },
    { details: ['dangerouslyDisableSandbox: true'] },
    { cwd: '/usr' },
  ])('a command with %j can only be denied', (more) => {
    const ask = ground.command('cat a', more)
    expect(ground.verdict(rules, ask)).toBe('owner')
    expect(ground.verdict(['deny command cat'], ask)).toBe('deny')
  })

  test('a yolo peer still asks, and a time limit changes nothing', () => {
    expect(ground.verdict(rules, 'cat a', { leniency: 'yolo' })).toBe('owner')
    expect(ground.verdict(rules, ground.command('cat a', { details: ['timeout: 9'] }))).toBe(
      'allow',
    )
  })

  test.each(['plan', 'question', 'dialog'] as const)('no rule answers a %s', (kind) => {
    const ask = ground.command('cat a', { kind, tool: 'Read' })
    expect(ground.verdict(rules, ask)).toBe('owner')
    expect(ground.verdict(['deny tool Read'], ask)).toBe('owner')
  })
})

test('a scope holds one conversation, one peer or all', () => {
  const request = { peer: 'p_1', sessionId: 's1' }
  expect([
    inScope({ type: 'fleet' }, request),
    inScope({ type: 'peer', peer: 'p_1' }, request),
    inScope({ type: 'session', peer: 'p_1', session: 's1' }, request),
    inScope({ type: 'peer', peer: 'p_2' }, request),
    inScope({ type: 'session', peer: 'p_1', session: 's2' }, request),
    inScope({ type: 'session', peer: 'p_2', session: 's1' }, request),
  ]).toEqual([true, true, true, false, false, false])
})

describe('a proposal', () => {
  const wordings = (ask: Ask | string): string[] =>
    propose(ground.read(ask)).matches.map((match) =>
      describeRule({ effect: 'allow', match: RuleMatch.parse(match) }),
    )

  test('names each part, the real file, or the tool', () => {
    expect(wordings(`bash -lc 'A="1 2" npm test "a b" | tail > alias/log'`)).toEqual([
      "allow command A='1 2' npm test 'a b'",
      'allow command tail',
      `allow path ${cwd}/src/log`,
    ])
    expect(wordings(ground.tool('WebFetch'))).toEqual(['allow tool WebFetch'])
    expect(ground.verdict(wordings(ground.edit('[id]')), ground.edit('i'))).toBe('owner')
  })

  test('says why nothing can allow it, and still gives what a deny rule needs', () => {
    expect(propose(ground.read('rm -r $A'))).toEqual({
      matches: [{ type: 'command', pattern: 'rm -r' }],
      obstacle: expect.stringContaining('variable'),
    })
  })

  test('allows its own request unless it names an obstacle', () => {
    const odd = fc.string({ unit: fc.constantFrom(...'ab =~*?[]{}()!\\\'"$#\n-é'), minLength: 1 })
    const asks = fc.oneof(
      fc.array(odd, { minLength: 1 }).map((argv) => ground.command(shellLine(argv))),
      odd.map((line) => ground.command(line)),
      odd.map((name) => ground.edit(name)),
    )
    fc.assert(
      fc.property(asks, (ask) => {
        fc.pre(propose(ground.read(ask)).obstacle === null)
        const rules = wordings(ask).map((wording) => ground.rule(wording))
        expect(judge(rules, ground.read(ask))?.effect).toBe('allow')
      }),
      { seed: 1, numRuns: process.env.MUSTER_TEST_LONG ? 3000 : 300 },
    )
  })
})
