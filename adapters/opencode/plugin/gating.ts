type Action = 'allow' | 'ask' | 'deny'
type Rule = [pattern: string, action: Action]

/** By tool, then by pattern. Both kinds of key may hold wildcards, and the last match wins. */
export type Permissions = Record<string, Action | Record<string, Action>>

export interface Config {
  permission?: Permissions
  agent?: Record<string, { permission?: Permissions }>
  mcp?: Record<string, unknown>
  experimental?: { continue_loop_on_deny?: boolean }
}

const GATED_TOOLS = ['bash', 'edit']

/**
 * What gates a launch in which the plugin does not load. As wildcards, these keys follow the user's
 * own instead of replacing them. They turn denials into asks too, so `gate` takes them out again.
 */
export const FALLBACK: Permissions = { 'bas?': 'ask', 'edi?': 'ask' }

/** What built-in agents say of edits. A global rule overrides that, so it is said again. */
const BUILT_IN_EDIT_RULES: Record<string, Rule[]> = {
  plan: [
    ['*', 'deny'],
    ['.opencode/plans/*.md', 'ask'],
    ['*/opencode/plans/*.md', 'ask'],
  ],
  explore: [['*', 'deny']],
}

/** Makes every command and edit that the merged config allows ask first. Denials stay. */
export function gate(config: Config): void {
  const global = Object.fromEntries(
    Object.entries(config.permission ?? {}).filter(([key]) => !Object.hasOwn(FALLBACK, key)),
  )
  config.permission = asking(global, () => [['*', 'ask']])
  config.agent ??= {}
  for (const name of Object.keys(BUILT_IN_EDIT_RULES)) config.agent[name] ??= {}
  for (const [name, agent] of Object.entries(config.agent)) {
    const builtIn = Object.hasOwn(BUILT_IN_EDIT_RULES, name) && BUILT_IN_EDIT_RULES[name]
    agent.permission = asking(agent.permission ?? {}, (tool) =>
      builtIn && tool === 'edit' ? [...builtIn, ...rulesFor(tool, global)] : [],
    )
  }
  // A denial also rejects the turn's other open requests, which would end it with the reason unread.
  config.experimental = { ...config.experimental, continue_loop_on_deny: true }
}

export interface AgentRules {
  permission: { permission: string }[]
}

/**
 * When OpenCode reloads its config, it can build its agents before the plugin has had its say.
 * Those still hold the fallback, and whatever their definitions allow.
 */
export function areGated(agents: AgentRules[]): boolean {
  const rules = agents.flatMap(({ permission }) => permission)
  return rules.length > 0 && !rules.some(({ permission }) => Object.hasOwn(FALLBACK, permission))
}

/** Gathers each gated tool's rules under a last key of its own, where no wildcard overrides them. */
function asking(permissions: Permissions, beneath: (tool: string) => Rule[]): Permissions {
  const result = { ...permissions }
  for (const tool of GATED_TOOLS) {
    const rules = new Map<string, Action>()
    for (const [pattern, action] of [...beneath(tool), ...rulesFor(tool, permissions)]) {
      rules.delete(pattern)
      rules.set(pattern, action === 'deny' ? 'deny' : 'ask')
    }
    delete result[tool]
    if (rules.size > 0) result[tool] = Object.fromEntries(rules)
  }
  return result
}

function rulesFor(tool: string, permissions: Permissions): Rule[] {
  return Object.entries(permissions)
    .filter(([key]) => matches(key, tool))
    .flatMap(([, rules]): Rule[] =>
      typeof rules === 'string' ? [['*', rules]] : Object.entries(rules),
    )
}

/** OpenCode's wildcards: `*`, `?`, and a final ` *` that may also match nothing. */
export function matches(wildcard: string, text: string): boolean {
  const source = wildcard
    .replace(/[^\w*? ]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*')
    .replace(/ \.\*$/, '( .*)?')
  return new RegExp(`^${source}$`, 's').test(text)
}

/** First words that OpenCode's parser does not count as running a program. */
const NO_PROGRAM =
  /^(cd|chdir|pushd|popd|(set|push|pop)-location|export|declare|typeset|readonly|local|unset|unsetenv|if|for|select|while|until|case|function)$/i

const HARMLESS = 'true; '

/**
 * OpenCode asks about the programs in a command line, so one with none, such as `> file`, runs
 * unasked. This puts a harmless program in front of any line that may be of that kind.
 */
export function askable(command: string): string {
  const first = /^\s*([a-z./][\w./-]*)(?:[ \t]+[^\s(]|\s*$)/i.exec(command)?.[1]
  const runsProgram = first !== undefined && !NO_PROGRAM.test(first)
  return runsProgram ? command : HARMLESS + command
}

/** The line without that program, which changes nothing and so needs no rule. */
export function asWritten(command: string): string {
  const rest = command.slice(HARMLESS.length)
  return askable(rest) === command ? rest : command
}
