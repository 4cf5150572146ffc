import { homedir } from 'node:os'
import { destinationOf } from '#adapters/edit-diff'
import { adapters } from '#adapters/registry'
import { isWithin } from '#shared/paths'
import type { PeerConfig } from '#shared/peer'
import { loginShell } from '../environment/login'
import type { Home } from '../home'
import { globalPromptDir } from '../prompt/host'
import { aliasesOf, anchored } from './places'

/** The ground on which one peer's requests are judged. */
export interface Territory {
  /** Its folder, with links resolved. */
  folder: string
  /** That, and the others that it may write to. */
  folders: string[]
  home: string
  loginShell: string
  /** Where Muster and the agents keep their settings, in lower case, which macOS ignores. */
  guarded: string[]
}

export const RULE_LIMITS = adapters.flatMap(({ ruleLimits }) => ruleLimits ?? [])

const MUSTER_NAMES = /(?<![\w-])(\.muster(?![\w-])|MUSTER_HOME)/i

/** These lead to one place for the engine, and to another for the peer. */
const PER_PROCESS = /^\/(proc\/(self|thread-self|\d+)|dev\/fd)\//

/** Every runtime's settings are guarded, so that no peer widens another's powers. */
export function territoryOf(
  { cwd, writableRoots }: Pick<PeerConfig, 'cwd' | 'writableRoots'>,
  muster: Pick<Home, 'root' | 'sockets'>,
  envs: NodeJS.ProcessEnv[],
  home = homedir(),
): Territory {
  const settings = RULE_LIMITS.flatMap((limits) =>
    envs.flatMap((env) => limits.settingsPlaces(home, env)),
  )
  const prompts = envs.map((env) => globalPromptDir(home, env))
  const places = new Set([muster.root, muster.sockets, ...prompts, ...settings])
  return {
    folder: destinationOf(cwd),
    folders: [cwd, ...writableRoots].map((folder) => destinationOf(folder)),
    home,
    loginShell: loginShell(process.env),
    guarded: [...places]
      .flatMap((place) => aliasesOf(anchored(cwd, place)))
      .map((place) => place.toLowerCase()),
  }
}

/** Also finds a place inside a longer text, such as the program of `node -e`. */
export function namesSettings(text: string, { guarded }: Territory): boolean {
  const names = [MUSTER_NAMES, ...RULE_LIMITS.map(({ settingsNames }) => settingsNames)]
  const lower = text.toLowerCase()
  const holds = (place: string): boolean =>
    lower
      .split(place)
      .slice(1)
      .some((rest) => !/^[\w-]/.test(rest))
  return names.some((name) => name.test(text)) || guarded.some(holds)
}

/** A folder above the settings counts too, as in `rm -r ~`, unless it is the peer's own. */
export function touchesSettings(path: string, territory: Territory): boolean {
  const { guarded, folder } = territory
  const isAbove = path !== folder && guarded.some((place) => isWithin(path.toLowerCase(), place))
  return isAbove || PER_PROCESS.test(path) || namesSettings(path, territory)
}
