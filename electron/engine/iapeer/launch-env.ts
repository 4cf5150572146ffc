import type { Adapter } from '#adapters/contract'
import { LaunchSettings } from '#shared/iapeer'
import { DEFAULT_CONFIG, type PeerConfig } from '#shared/peer'
import { messageOf, parseOrRefuse, Refusal } from '#shared/refusal'
import { withFullStop } from '#shared/visible-text'
import type { Environment } from '../environment/inherited'
import { checkConfig } from '../fleet/checks'

const MAX_WORDS = 200
const OURS = /^(MUSTER_.*|PEER_(PERSONALITY|RUNTIME|IDENTITY)|TMUX(_PANE)?)$/

/** What a `launch.env` does to a peer once it is accepted. */
export interface LaunchEffect {
  settings: Partial<LaunchSettings>
  variables: Environment
  notes: string[]
}

/** Whatever Muster would refuse from the owner is left out, with a note. The rest still applies. */
export function effectOf(pairs: Environment, adapter: Adapter): LaunchEffect {
  const { PEER_START_ARGS = '', PEER_DISALLOWED_TOOLS = '', ...variables } = pairs
  const effect: LaunchEffect = { settings: {}, variables, notes: [] }
  const take = (source: string, read: () => Partial<LaunchSettings>): void => {
    try {
      effect.settings = checked(joined(effect.settings, read()), adapter)
    } catch (error) {
      const reason = messageOf(error).replace(/^The argument \S+ is refused: i/, 'I')
      effect.notes.push(`Left out: ${source}. ${withFullStop(reason)}`)
    }
  }

  if (toolsIn(PEER_DISALLOWED_TOOLS).length > 0)
    take('PEER_DISALLOWED_TOOLS', () => ({ disallowedTools: [PEER_DISALLOWED_TOOLS] }))
  for (const words of optionsIn(PEER_START_ARGS)) {
    // Only the flag is named, since its value may be a secret.
    const flag = /^(--[^=]*|-.?)/.exec(words[0] ?? '')?.[0]
    take(flag ?? 'the start of PEER_START_ARGS', () => {
      if (!flag) throw new Refusal('invalid', 'It is not a flag.')
      const attached = words[0]?.slice(flag.length).replace(/^=/, '')
      const value = [attached, ...words.slice(1)].filter(Boolean).join(' ')
      return adapter.settingsFromFlag?.(flag, unquoted(value)) ?? { args: words }
    })
  }
  for (const name of Object.keys(variables)) {
    const reason = whyNotPassed(name, adapter)
    if (!reason) continue
    delete variables[name]
    effect.notes.push(`Left out: ${name}. ${reason}`)
  }
  for (const [name, value] of Object.entries(variables)) {
    if (/(^|:)(~\/|\$\{?[A-Z_]+\}?([/:]|$))/.test(value))
      effect.notes.push(`${name} is passed as written: neither $ nor ~ is expanded.`)
    if (/^[“‘„«]/.test(value))
      effect.notes.push(`${name} keeps its typographic quotes. Use straight ones.`)
  }
  return effect
}

/** Each flag with the words that follow it. Quotes group nothing, as in iapeer. */
function optionsIn(line: string): string[][] {
  const words = line.match(/\S+/g) ?? []
  if (words.length > MAX_WORDS)
    throw new Refusal('invalid', `PEER_START_ARGS has over ${MAX_WORDS} words.`)
  const options = words.join(' ').split(/ (?=-)/)
  return options.filter(Boolean).map((option) => option.split(' '))
}

function unquoted(value: string): string {
  return /^(["'])(.*)\1$/.exec(value)?.[2] ?? value
}

/** Commas and spaces separate tools, except inside a pattern such as `Bash(git push:*)`. */
function toolsIn(list: string): string[] {
  return list.match(/(?:\([^()]*\)|[^\s,])+/g) ?? []
}

/** A later model or effort wins, and lists add up. */
function joined(
  earlier: Partial<LaunchSettings>,
  later: Partial<LaunchSettings>,
): Partial<LaunchSettings> {
  const settings = { ...earlier, ...later }
  if (later.args) settings.args = [...(earlier.args ?? []), ...later.args]
  if (later.disallowedTools) {
    const tools = [...(earlier.disallowedTools ?? []), ...later.disallowedTools.flatMap(toolsIn)]
    settings.disallowedTools = [...new Set(tools)]
  }
  return settings
}

function checked(settings: Partial<LaunchSettings>, { runtime }: Adapter): Partial<LaunchSettings> {
  parseOrRefuse(LaunchSettings.partial(), settings)
  if (settings.model?.includes(' ')) throw new Refusal('invalid', 'A model is one word.')
  const peer: PeerConfig = { ...DEFAULT_CONFIG, name: 'any', cwd: '/', runtime: runtime.id }
  checkConfig({ ...peer, ...settings }, null)
  return settings
}

function whyNotPassed(name: string, { binary }: Adapter): string | null {
  if (OURS.test(name)) return 'Muster sets it.'
  if (binary?.sessionVariables.test(name)) return 'It belongs to a running agent.'
  if (binary?.ungatingVariables?.test(name)) return 'It changes how the peer is gated.'
  return null
}
