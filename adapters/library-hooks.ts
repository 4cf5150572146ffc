import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Hook } from '#shared/library-item'
import { shellLine } from '#shared/shell'
import type { LaunchFacts } from './contract'

type Launch = Pick<LaunchFacts, 'config' | 'dir'>

const scriptOf = (dir: string, { name }: Hook): string => join(dir, `library-${name}.sh`)

function hooksAmong({ config }: Launch, events: readonly string[]): Hook[] {
  return config.items
    .filter((item) => item.kind === 'hook')
    .filter(({ event }) => events.includes(event))
}

/** The peer's hooks for these events. Each runs from a file, since its command may hold a secret. */
export function libraryHooks(launch: Launch, events: readonly string[]): Hook[] {
  return hooksAmong(launch, events).map((hook) => ({
    ...hook,
    command: shellLine(['/bin/sh', scriptOf(launch.dir, hook)]),
  }))
}

export async function writeLibraryHooks(launch: Launch, events: readonly string[]): Promise<void> {
  for (const hook of hooksAmong(launch, events))
    await writeFile(scriptOf(launch.dir, hook), `${hook.command}\n`, { mode: 0o600 })
}
