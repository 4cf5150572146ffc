import type { LaunchSettings } from '#shared/iapeer'
import { Refusal } from '#shared/refusal'
import { refusedArgument } from '../command-line'

const MODEL = "changes the model; use the peer's model and effort"
const PERMISSIONS = "changes permissions; use the peer's approval mode, trust and writable roots"
const PROMPT = 'changes the prompt, which Muster sets'

type Refused = [pattern: RegExp, effect: string][]

const FLAGS: Refused = [
  [/^(-m|--(model|oss|local-provider)$)/, MODEL],
  [
    /^(-[asp]|--(ask-for-approval|sandbox|profile|add-dir|yolo|approve-for-me|dangerously-.*)$)/,
    PERMISSIONS,
  ],
  [/^([^-]|-i|--image$)/, PROMPT],
  [/^/, 'would not reach the app-server; use -c, --enable or --disable'],
]

const SETTINGS: Refused = [
  [/^(model|model_providers?|model_reasoning_effort|model_catalog_json|oss_provider)\b/, MODEL],
  // Anywhere in it, because an inline table can hold such a key.
  [/^(profiles?|projects|hooks)\b|approv|sandbox|permission|guardian|auto_review/, PERMISSIONS],
  [/^[\w.]*(instructions|prompt)/, PROMPT],
  [/instant_interrupt/, 'lets a message cut a turn short'],
]

const DELEGATION: Refused[number] = [
  /^agents(=|\.enabled)|multi_agent/,
  "changes delegation; use the peer's own setting",
]

const TAKES_A_SETTING = /^(?:-c=?|--(?:config|enable|disable)(?:=|$))(.*)$/s

/** Extra arguments go to the app-server as well as the TUI, so only what both take is let through. */
export function checkArguments(args: readonly string[], delegation = 'native'): void {
  const settings = delegation === 'native' ? SETTINGS : [...SETTINGS, DELEGATION]
  const rest = [...args]
  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    if (argument === '--strict-config') continue
    const attached = TAKES_A_SETTING.exec(argument)?.[1]
    if (attached === undefined) refuseIfAny(FLAGS, argument.split('=')[0] ?? '')
    const setting = attached || rest.shift()
    if (!setting) throw new Refusal('invalid', `The argument ${argument} needs a value.`)
    refuseIfAny(settings, setting.replace(/["'\s]/g, ''))
  }
}

function refuseIfAny(refused: Refused, text: string): void {
  const effect = refused.find(([pattern]) => pattern.test(text))?.[1]
  const [name = ''] = text.split('=')
  if (effect) throw refusedArgument(name, effect)
}

export function settingsFromFlag(flag: string, value: string): Partial<LaunchSettings> | null {
  if (flag === '-m' || flag === '--model') return { model: value }
  if (flag !== '-c' && flag !== '--config') return null
  const [, key, text = ''] = /^(\w+) ?= ?["']?(.*?)["']?$/.exec(value) ?? []
  if (key === 'model') return { model: text }
  return key === 'model_reasoning_effort' ? { effort: text } : null
}
