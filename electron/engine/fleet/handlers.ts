import { cpSync, existsSync, rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { adapterFor, kindOf } from '#adapters/registry'
import { DEFAULT_CONFIG, PeerConfig } from '#shared/peer'
import type { Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import type { Core } from '../core'
import { readEnvFile } from '../environment/env-file'
import type { Environment } from '../environment/inherited'
import { causeOf } from '../files/text'
import { newId } from '../ids'
import { checkSurroundings, type Launcher } from '../launch/launcher'
import { promptForLaunch } from '../prompt/launch'
import { notifierOf } from '../schedules/handlers'
import type { Worktrees } from '../worktrees/worktrees'
import { checkConfig, checkFailover, checkFolder, copyName } from './checks'
import { peerAsSeenBy } from './discretion'
import { newRecord, ownConfig, type PeerRecord, withOwnConfig } from './record'

interface FleetParts {
  launcher: Launcher
  worktrees: Worktrees
  guestNames(): string[]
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

/** A new env file replaces the variables, but not a token that was given apart from them. */
function secretOf({ config, env }: PeerRecord): Environment {
  const variable = adapterFor(config.runtime).runtime.router?.secret?.variable
  const secret = variable && env[variable]
  return variable && secret ? { [variable]: secret } : {}
}

/** What was granted to a built-in router, or known of it, does not pass to a program in its place. */
function baseFor(config: PeerConfig, { binary }: Partial<PeerConfig>): PeerConfig {
  if (kindOf(config) !== 'router' || config.binary || !binary) return config
  const { powers = [], nature = null } = adapterFor(config.runtime).defaults?.({ binary }) ?? {}
  return { ...config, powers, nature }
}

/** Gives the check that refuses what `peer.add` would. */
export function serveFleet(
  { hub, fleet, home }: Pick<Core, 'hub' | 'fleet' | 'home'>,
  { launcher, worktrees, guestNames }: FleetParts,
): (params: Params<'peer.add'>) => void {
  const others = (except?: string): PeerRecord[] => fleet.all().filter(({ id }) => id !== except)
  const names = (except?: string): string[] => [
    ...others(except).map(({ config }) => config.name),
    ...guestNames(),
  ]
  const checkName = (name: string, except?: string): void => {
    if (!names(except).includes(name)) return
    const holder = guestNames().includes(name) ? 'guest' : 'peer'
    throw new Refusal(
      'conflict',
      `There is already a ${holder} named ${name}. Choose another name.`,
    )
  }
  const checkControlled = ({ mayControl }: PeerConfig, self: string | null): void => {
    if (self && mayControl.includes(self))
      throw new Refusal('invalid', 'A peer cannot be given control of itself.')
    if (mayControl.some((peer) => !fleet.find(peer)))
      throw new Refusal('not-found', 'A peer that it may control has been removed. Leave that out.')
  }

  fleet.on('changed', (peer) => hub.broadcast('peer.changed', fleet.view(peer)))
  fleet.on('removed', (peer) => hub.broadcast('peer.removed', { peer }))

  hub.handle('peer.list', (_, { caller }) =>
    fleet.views().map((peer) => peerAsSeenBy(caller, peer)),
  )

  /** The peer that these parameters would add, if they can add one. */
  const draft = (params: Params<'peer.preflight'>): PeerRecord => {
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
    checkName(config.name, replacing)
    const notifier = adapter.runtime.router?.schedules && notifierOf(fleet)
    if (notifier && notifier.id !== replacing)
      throw new Refusal(
        'conflict',
        `${notifier.config.name} runs the schedules already, and one is enough.`,
      )
    if (adapter.runtime.router && params.worktree)
      throw new Refusal('invalid', 'A router has no use for a worktree. Leave it out.')
    checkConfig(config, resume || null)
    checkFailover(config)
    checkControlled(config, null)
    checkFolder(config.cwd)
    if (fleet.find(id) || existsSync(home.promptDir(id)))
      throw new Refusal('conflict', `The id ${id} has been used. Leave it out.`)
    const holder =
      resume && others(replacing).find(({ conversation }) => conversation?.id === resume)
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

  hub.handle('peer.preflight', async (params) => {
    const { worktree: order, replacing } = params
    const record = draft(params)
    const worktree = order ? await worktrees.plan(record.config.cwd, order, replacing) : null
    if (worktree) record.config.cwd = worktree.cwd
    const { prompt } = await promptForLaunch(home, [...others(replacing), record], record)
    return { ...(await launcher.preflight(record, prompt)), worktree }
  })

  hub.handle('peer.add', async (params, connection) => {
    if (params.globalInstructions === false || kindOf(params) === 'router')
      await checkSurroundings(draft(params))
    const onOutput = (text: string): void => hub.tell(connection, 'worktree.output', { text })
    // A peer that would be refused gets no worktree. After the wait for one, it is checked again.
    const cwd = params.worktree
      ? await worktrees.make(draft(params).config.cwd, params.worktree, {
          onOutput,
          signal: connection.gone,
        })
      : params.cwd
    const { id, config, env, conversation } = draft({ ...params, cwd })
    return fleet.view(fleet.add({ config, env, conversation }, id))
  })

  const revised = ({ peer, changes, envFile, secret }: Params<'peer.update'>): PeerRecord => {
    const before = fleet.get(peer)
    const config = merged(baseFor(ownConfig(before), changes), changes)
    if (config.name !== before.config.name) checkName(config.name)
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
    checkControlled(config, peer)
    const env = envFile
      ? { ...secretOf(before), ...readEnvFile(envFile) }
      : envFile === null
        ? {}
        : before.env
    return { ...before, ...withOwnConfig(before, config), env: withSecret(env, config, secret) }
  }

  hub.handle('peer.update', async (params) => {
    if (params.changes.globalInstructions === false || params.secret !== undefined)
      await checkSurroundings(revised(params))
    const { config, setback, env } = revised(params)
    fleet.update(params.peer, { config, setback, env })
    return fleet.view(params.peer)
  })

  hub.handle('peer.duplicate', ({ peer, name }) => {
    const original = fleet.get(peer)
    const config = ownConfig(original)
    if (kindOf(config) === 'router')
      throw new Refusal('invalid', 'Two routers cannot share their settings. Add another.')
    if (name) checkName(name)
    const copy = { ...config, name: name ?? copyName(config.name, names()) }
    const added = fleet.add({ config: copy, env: original.env, conversation: null })
    const own = home.promptDir(peer)
    try {
      if (existsSync(own)) cpSync(own, home.promptDir(added), { recursive: true })
    } catch (error) {
      fleet.remove(added)
      rmSync(home.promptDir(added), { recursive: true, force: true })
      throw new Refusal('failed', `Cannot copy its prompt files from ${own}: ${causeOf(error)}.`)
    }
    return fleet.view(added)
  })

  hub.handle('peer.reorder', ({ peers }) => {
    const order = new Set([
      ...peers.map((id) => fleet.get(id).id),
      ...fleet.all().map(({ id }) => id),
    ])
    for (const [position, id] of [...order].entries()) fleet.update(id, { position })
  })

  hub.handle('peer.pin', ({ peer, pinned }) => fleet.update(peer, { pinned }))
  hub.handle('peer.mute', ({ peer, muted }) => fleet.update(peer, { muted }))
  hub.handle('peer.markSeen', ({ peer }) => fleet.update(peer, { unread: 0 }))
  return draft
}
