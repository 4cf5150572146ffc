import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { LaunchFacts } from '../contract'
import { libraryHooks, writeLibraryHooks } from '../library-hooks'
import { subagentsOf } from '../subagents'
import type { Channel } from './channel'
import { type CodexHook, HOOK_EVENTS, hookFlags, hookKey } from './hooks'
import {
  flags,
  mailFlags,
  modelSettings,
  permissionFlags,
  quoted,
  UNREADABLE_FILE,
} from './overrides'
import { baseFlags, promptHook, writePrompt } from './prompt'

/** What Codex gives a hook that names no limit. */
const LIBRARY_HOOK_SECONDS = 600

const HookList = z.object({
  data: z.array(z.object({ hooks: z.array(z.looseObject({ key: z.string() })) })),
})

const roleFile = (dir: string, name: string): string => join(dir, `role-${name}.toml`)

function hooksOf(launch: LaunchFacts): (CodexHook & { what: string })[] {
  const own = libraryHooks(launch, HOOK_EVENTS).map((hook) => ({
    ...hook,
    seconds: LIBRARY_HOOK_SECONDS,
    what: `the hook ${hook.name}`,
  }))
  if (launch.config.promptMode === 'none') return own
  return [{ ...promptHook(launch), what: 'the hook that gives it its prompt' }, ...own]
}

/** For the process that runs the model and its tools: the app-server, or a TUI without one. */
export function agentFlags(launch: LaunchFacts): string[] {
  const { config, dir } = launch
  const roles = subagentsOf(config).map(
    ({ name, description }) =>
      `agents.${name}={description=${quoted(description)},config_file=${quoted(roleFile(dir, name))}}`,
  )
  return [
    ...permissionFlags(launch),
    ...hookFlags(hooksOf(launch)),
    ...baseFlags(launch),
    ...flags(...roles),
    ...mailFlags(launch.mailServer),
  ]
}

/** Writes the files that `agentFlags` names. */
export async function writeSetup(launch: LaunchFacts): Promise<void> {
  const roles = subagentsOf(launch.config).map(({ name, prompt, ...binding }) => {
    const settings = [...modelSettings(binding), `developer_instructions=${quoted(prompt)}`]
    return writeFile(roleFile(launch.dir, name), `${settings.join('\n')}\n`)
  })
  await Promise.all([
    writeFile(join(launch.dir, UNREADABLE_FILE), ''),
    writePrompt(launch),
    writeLibraryHooks(launch, HOOK_EVENTS),
    ...roles,
  ])
}

/** Why Codex would run without one of the launch's hooks, or null. It skips one without a word. */
export async function hookObstacle(channel: Channel, launch: LaunchFacts): Promise<string | null> {
  const wanted = hooksOf(launch)
  if (wanted.length === 0) return null
  const { data } = await channel.read('hooks/list', { cwds: [launch.config.cwd] }, HookList)
  const listed = data.flatMap(({ hooks }) => hooks)
  for (const hook of wanted) {
    const place = wanted.filter(({ event }) => event === hook.event).indexOf(hook)
    const found = listed.find(({ key }) => key === hookKey(hook.event, place))
    if (!found && hook.matcher && listed.length > 0)
      return `Codex does not take ${hook.what}. Its matcher must be a regular expression.`
    if (!found?.enabled)
      return `Codex needs ${hook.what}, and its configuration turns hooks off. Allow them there, or add \`-c features.hooks=true\` to the peer's arguments.`
    if (found.trustStatus !== 'trusted')
      return `This Codex does not trust ${hook.what}. Use the version that \`muster doctor\` names.`
  }
  return null
}
