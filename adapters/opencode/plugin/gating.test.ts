import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  areGated,
  askable,
  asWritten,
  type Config,
  FALLBACK,
  gate,
  matches,
  type Permissions,
} from './gating'

/** What OpenCode decides from these layers, lowest first. */
function verdict(layers: (Permissions | undefined)[], tool: string, subject: string): string {
  const rules = layers
    .flatMap((layer) => Object.entries(layer ?? {}))
    .filter(([key]) => matches(key, tool))
    .flatMap(([, rules]) => Object.entries(typeof rules === 'string' ? { '*': rules } : rules))
  return rules.findLast(([pattern]) => matches(pattern, subject))?.[1] ?? 'allow'
}

const action = fc.constantFrom('allow', 'ask', 'deny')
const patterns = fc.dictionary(fc.constantFrom('*', 'git *', 'git push *', '*.md'), action)
const permissions = fc.dictionary(
  fc.constantFrom('*', 'bash', 'edit', 'b*', 'read'),
  fc.oneof(action, patterns),
)

const BUILT_IN: Record<string, Permissions> = {
  build: {},
  plan: { edit: { '*': 'deny', '.opencode/plans/*.md': 'allow' } },
  explore: { '*': 'deny', bash: 'allow', read: 'allow' },
}

test('for any config, allowed commands and edits ask, and all else is as it was', () => {
  const agents = fc.constantFrom(...Object.keys(BUILT_IN))
  const tools = fc.constantFrom('bash', 'edit', 'read')
  const subjects = fc.constantFrom('ls', 'git', 'git push -f', 'a.md', '.opencode/plans/a.md')
  fc.assert(
    fc.property(permissions, permissions, agents, tools, subjects, (all, own, name, tool, on) => {
      const before = verdict([BUILT_IN[name], all, own], tool, on)
      const config: Config = {
        permission: { ...all, ...FALLBACK },
        agent: { [name]: { permission: own } },
      }
      gate(config)
      const layers = [BUILT_IN[name], config.permission, config.agent?.[name]?.permission]
      expect(verdict(layers, tool, on)).toBe(tool !== 'read' && before === 'allow' ? 'ask' : before)
    }),
    { seed: 13, numRuns: 3000 },
  )
})

test.each(['npm test', 'ls', './run.sh > log', 'echo a\necho b'])('%j is left alone', (command) => {
  expect([askable(command), asWritten(command)]).toEqual([command, command])
})

test.each(['> a', '2> a', 'A=1 > a', 'cd . > a', 'export A > a', '(> a)', 'f () { >a; }', '#\n>a'])(
  '%j gets a program to ask about',
  (command) => {
    expect(askable(command)).toBe(`true; ${command}`)
    expect(asWritten(askable(command))).toBe(command)
  },
)

test('agents that were built without the plugin, or are not listed, do not count as gated', () => {
  const agent = (...keys: string[]) => ({ permission: keys.map((permission) => ({ permission })) })
  expect(areGated([agent('*', 'bash', 'edit')])).toBe(true)
  expect(areGated([agent('bash'), agent(...Object.keys(FALLBACK), 'edit')])).toBe(false)
  expect(areGated([])).toBe(false)
})
