import type { LaunchSettings } from '#shared/iapeer'
import { refusedArgument } from '../command-line'

/** Flags that would make a peer differ from what its settings say, by what they change. */
const REFUSED: [flags: RegExp, effect: string][] = [
  [/^--(model|fallback-model|effort)$/, "changes the model; use the peer's model and effort"],
  [
    /^--((allow-)?dangerously-.*|permission-.*|(dis)?allowed(Tools|-tools)|tools|restricted|enable-auto-mode)$/,
    "changes permissions; use the peer's approval mode and disallowed tools",
  ],
  [/^--(.*system-prompt.*|agents?)$/, 'changes the prompt, which Muster sets'],
  [
    /^--(settings|setting-sources|bare|safe-mode)$/,
    'changes the settings and hooks through which Muster gates the peer',
  ],
  [
    /^--(resume|continue|session-id|fork-session|from-pr|teleport|no-session-persistence)$|^-[vh]*[rc]/,
    'chooses the conversation; adopt one when you add the peer',
  ],
  [
    /^--(print|bg|background|cloud|desktop|tmux|worktree)$|^-[vh]*[pw]/,
    'takes Claude out of its pane or its folder',
  ],
]

export function checkArguments(args: readonly string[]): void {
  for (const argument of args) {
    const [flag = ''] = argument.split('=')
    const effect = REFUSED.find(([flags]) => flags.test(flag))?.[1]
    if (effect) throw refusedArgument(flag, effect)
  }
}

export function settingsFromFlag(flag: string, value: string): Partial<LaunchSettings> | null {
  if (flag === '--model') return { model: value }
  if (flag === '--effort') return { effort: value }
  return /^--disallowed(Tools|-tools)$/.test(flag) ? { disallowedTools: [value] } : null
}
