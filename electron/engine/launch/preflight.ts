import type { Adapter } from '#adapters/contract'
import { adapterFor } from '#adapters/registry'
import { type Preflight, warningsAbout } from '#shared/preflight'
import type { Environment } from '../environment/inherited'
import { MASK, maskedArguments, maskedJson, maskedVariable } from '../environment/masking'
import type { PeerRecord } from '../fleet/record'

const SECRET_OF_OURS = /TOKEN|PASSWORD/
const HARMLESS =
  /^(TERM|COLORTERM|LANG|LANGUAGE|LC_[A-Z]+|TZ|USER|LOGNAME|(WAYLAND_)?DISPLAY|XDG_\w+|MUSTER_[A-Z]+_BIN)$/

/** A launch as it may be shown. Of the owner's variables, only those known to be harmless are. */
export function preflightOf(
  record: PeerRecord,
  { argv, env, services = {} }: ReturnType<Adapter['preview']>,
  login: Environment,
): Omit<Preflight, 'worktree'> {
  const { id, config } = record
  const added = Object.keys(env).filter((name) => env[name] !== login[name])
  const shown = (name: string, value: string): string => {
    if (HARMLESS.test(name)) return value
    if (value === login[name] || value === record.env[name]) return maskedVariable(name, value)
    // A config of ours can have the owner's merged into it.
    return SECRET_OF_OURS.test(name) ? MASK : (maskedJson(value) ?? value)
  }
  const { runtime } = adapterFor(config.runtime)
  // They go last, and a program's first is the program.
  const extra = maskedArguments(config.args).slice(runtime.kind === 'program' ? 1 : 0)
  const masked = (words: string[]): string[] => [
    ...words.slice(0, words.length - extra.length),
    ...extra,
  ]
  const runtimes = [runtime, ...(config.failover ? [adapterFor(config.failover).runtime] : [])]
  return {
    id,
    added,
    cwd: config.cwd,
    argv: masked(argv),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, shown(name, value)])),
    services: Object.entries(services).map(([name, words]) => ({ name, argv: masked(words) })),
    warnings: [...new Set(runtimes.flatMap((one) => warningsAbout(config, one)))],
  }
}
