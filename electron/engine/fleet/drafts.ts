import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { adapterFor, kindOf } from '#adapters/registry'
import { DEFAULT_CONFIG, PeerConfig } from '#shared/peer'
import type { Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import { readEnvFile } from '../environment/env-file'
import type { Environment } from '../environment/inherited'
import type { Home } from '../home'
import { newId } from '../ids'
import { checkConfig, checkFailover, checkFolder } from './checks'
import type { Fleet } from './fleet'
import { notifierOf } from './notifier'
import { newRecord, ownConfig, type PeerRecord, withOwnConfig } from './record'

/** Works out what a command would make of a peer, or refuses it. It changes nothing. */
export class Drafts {
  readonly #fleet: Fleet
  readonly #home: Home
  readonly #guestNames: () => string[]

  constructor(fleet: Fleet, home: Home, guestNames: () => string[]) {
    this.#fleet = fleet
    this.#home = home
    this.#guestNames = guestNames
  }

  added(params: Params<'peer.preflight'>): PeerRecord {
    const {
      envFile,
      secret,
      resume,
      replacing,
      worktree: _,
      workspace: __,
      id = newId('p'),
      ...fields
    } = params
    const adapter = adapterFor(fields.runtime)
    const config = merged({ ...DEFAULT_CONFIG, ...adapter.defaults?.(fields) }, fields)
    this.#checkName(config.name, replacing)
    const notifier = adapter.runtime.router?.schedules && notifierOf(this.#fleet)
    if (notifier && notifier.id !== replacing)
      throw new Refusal(
        'conflict',
        `${notifier.config.name} runs the schedules already, and one is enough.`,
      )
    if (adapter.runtime.router && params.worktree)
      throw new Refusal('invalid', 'A router has no use for a worktree. Leave it out.')
    checkConfig(config, resume || null)
    checkFailover(config)
    this.#checkControlled(config, null)
    checkFolder(config.cwd)
    if (this.#fleet.find(id) || existsSync(this.#home.promptDir(id)))
      throw new Refusal('conflict', `The id ${id} has been used. Leave it out.`)
    const holder =
      resume && this.others(replacing).find(({ conversation }) => conversation?.id === resume)
    if (holder) {
      throw new Refusal(
        'conflict',
        `That conversation belongs to ${holder.config.name}. Start that peer instead.`,
      )
    }
    const conversation = resume ? { id: resume, used: true, transcript: null } : null
    const env = withSecret(envFile ? readEnvFile(envFile) : {}, config, secret)
    return { ...newRecord(id, 0), config, conversation, env }
  }

  updated({ peer, changes, envFile, secret }: Params<'peer.update'>): PeerRecord {
    const before = this.#fleet.get(peer)
    const config = merged(baseFor(ownConfig(before), changes), changes)
    if (config.name !== before.config.name) this.#checkName(config.name)
    if (config.cwd !== before.config.cwd) checkFolder(config.cwd)
    checkConfig(config, null)
    if (config.failover !== before.config.failover || !config.globalInstructions)
      checkFailover(config)
    if (before.setback.failedOver && config.disallowedTools.length > 0) {
      throw new Refusal(
        'conflict',
        `${before.config.name} is on its second runtime, which would still have those tools. Stop it first.`,
      )
    }
    this.#checkControlled(config, peer)
    const env = envAfter(before, envFile)
    return { ...before, ...withOwnConfig(before, config), env: withSecret(env, config, secret) }
  }

  duplicated(original: PeerRecord, name: string | undefined): PeerConfig {
    const config = ownConfig(original)
    if (kindOf(config) === 'router')
      throw new Refusal('invalid', 'Two routers cannot share their settings. Add another.')
    if (name) this.#checkName(name)
    return { ...config, name: name ?? copyName(config.name, this.#names()) }
  }

  others(except?: string): PeerRecord[] {
    return this.#fleet.all().filter(({ id }) => id !== except)
  }

  #names(except?: string): string[] {
    return [...this.others(except).map(({ config }) => config.name), ...this.#guestNames()]
  }

  #checkName(name: string, except?: string): void {
    if (!this.#names(except).includes(name)) return
    const holder = this.#guestNames().includes(name) ? 'guest' : 'peer'
    throw new Refusal(
      'conflict',
      `There is already a ${holder} named ${name}. Choose another name.`,
    )
  }

  #checkControlled({ mayControl }: PeerConfig, self: string | null): void {
    if (self && mayControl.includes(self))
      throw new Refusal('invalid', 'A peer cannot be given control of itself.')
    if (mayControl.some((peer) => !this.#fleet.find(peer)))
      throw new Refusal('not-found', 'A peer that it may control has been removed. Leave that out.')
  }
}

function merged(base: Partial<PeerConfig>, changes: Partial<PeerConfig>): PeerConfig {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined)
  const config = PeerConfig.parse({ ...base, ...Object.fromEntries(given) })
  const roles = [...new Set(config.roles)]
  const mayControl = [...new Set(config.mayControl)]
  return { ...config, cwd: resolve(config.cwd), roles, mayControl }
}

function withSecret(env: Environment, { runtime }: PeerConfig, secret?: string): Environment {
  if (secret === undefined) return env
  const variable = adapterFor(runtime).runtime.router?.secret?.variable
  if (variable) return { ...env, [variable]: secret.trim() }
  throw new Refusal('invalid', `A ${runtime} peer has no token. Leave it out.`)
}

function secretOf({ config, env }: PeerRecord): Environment {
  const variable = adapterFor(config.runtime).runtime.router?.secret?.variable
  const secret = variable && env[variable]
  return variable && secret ? { [variable]: secret } : {}
}

/** A new env file replaces the variables, but not a token that was given apart from them. */
function envAfter(before: PeerRecord, envFile: string | null | undefined): Environment {
  if (envFile) return { ...secretOf(before), ...readEnvFile(envFile) }
  return envFile === null ? {} : before.env
}

/** What was granted to a built-in router, or known of it, does not pass to a program in its place. */
function baseFor(config: PeerConfig, { binary }: Partial<PeerConfig>): PeerConfig {
  if (kindOf(config) !== 'router' || config.binary || !binary) return config
  const { powers = [], nature = null } = adapterFor(config.runtime).defaults?.({ binary }) ?? {}
  return { ...config, powers, nature }
}

/** `api` gives `api-2`, and `api-2` the next number that is free. */
function copyName(name: string, taken: readonly string[]): string {
  const stem = name.replace(/-\d+$/, '')
  for (let number = 2; ; number++) {
    const candidate = `${stem.slice(0, 31 - String(number).length)}-${number}`
    if (!taken.includes(candidate)) return candidate
  }
}
