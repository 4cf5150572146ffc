import type { LaunchSettings } from '#shared/iapeer'
import { refusedArgument } from '../command-line'

/** Flags that would make a peer differ from what its settings say, by what they change. */
const REFUSED: [flags: RegExp, effect: string][] = [
  [/^(model|m|variant)$/, "changes the model; use the peer's model"],
  [/^(auto|yolo|dangerously.*)$/, "changes permissions; use the peer's approval mode"],
  [/^(prompt|agent)$/, 'changes the prompt, which Muster sets'],
  [/^(session|s|continue|c|fork)$/, 'chooses the conversation; adopt one when you add the peer'],
  [/^(port|hostname|mdns.*|cors|mini)$/, 'changes the channel that Muster reaches the peer by'],
  [/^pure$/, 'leaves out the plugin through which Muster gates the peer'],
  [/^(project)?$/, 'takes OpenCode out of its pane or its folder'],
]

/** The one flag left that takes a value as the next word. */
const TAKES_VALUE = /^--log-?level$/i

export function checkArguments(args: readonly string[]): void {
  for (const [index, argument] of args.entries()) {
    if (!argument.startsWith('-') && TAKES_VALUE.test(args[index - 1] ?? '')) continue
    const [flag = ''] = argument.split('=')
    const names = namesIn(flag)
    const effect = REFUSED.find(([flags]) => names.some((name) => flags.test(name)))?.[1]
    if (effect) throw refusedArgument(flag, effect)
  }
}

/** The options that a word sets. A bare word, which is a folder or a subcommand, has no name. */
function namesIn(flag: string): string[] {
  if (flag.startsWith('--')) return [flag.replace(/^--(no-)?|\..*/g, '')]
  return /^-./.test(flag) ? [...flag.slice(1)] : ['']
}

export function settingsFromFlag(flag: string, value: string): Partial<LaunchSettings> | null {
  return flag === '-m' || flag === '--model' ? { model: value } : null
}
