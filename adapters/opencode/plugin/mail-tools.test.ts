import { expect, test } from 'vitest'
import { type Config, gate, matches } from './gating'
import { allowMail } from './mail-tools'

/** What OpenCode decides for the `build` agent once the plugin has had the config. */
function verdicts(config: Config, ...tools: string[]): unknown[] {
  gate(config)
  allowMail(config, 'muster')
  const rules = [config.permission, config.agent?.build?.permission].flatMap((layer) =>
    Object.entries(layer ?? {}),
  )
  return tools.map((tool) => rules.findLast(([key]) => matches(key, tool))?.[1] ?? 'allow')
}

test.each<Config>([
  { permission: { '*': 'ask' } },
  { permission: { muster_send_to_peer: 'ask', '*': 'ask' } },
  { agent: { build: { permission: { 'muster*': 'ask' } } } },
])('only the mail tools pass under %j', (config) => {
  const tools = ['muster_send_to_peer', 'muster_x_send_to_peer', 'muster_send_to_peers']
  expect(verdicts(config, ...tools)).toEqual(['allow', 'ask', 'ask'])
})

test("a name that another server's tool could have gets no pass", () => {
  const config: Config = { permission: { '*': 'ask' }, mcp: { muster: {}, 'muster.list': {} } }
  expect(verdicts(config, 'muster_list_peers', 'muster_read_mail')).toEqual(['ask', 'allow'])
})

test('a denial that is aimed at a mail tool stays, and a blanket one does not', () => {
  const permission = { '*': 'deny', muster_control_peer: 'deny' } as const
  const config: Config = { permission, agent: { build: {} } }
  expect(verdicts(config, 'muster_control_peer', 'muster_read_mail')).toEqual(['deny', 'allow'])
})
