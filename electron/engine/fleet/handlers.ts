import { cpSync, existsSync, rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { DEFAULT_CONFIG, PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { readEnvFile } from '../environment/env-file'
import { causeOf } from '../files/text'
import type { Home } from '../home'
import type { Router } from '../server/router'
import { checkConfig, checkFailover, checkFolder, copyName } from './checks'
import type { Fleet } from './fleet'
import { ownConfig, withOwnConfig } from './record'

function merged(base: Partial<PeerConfig>, changes: Partial<PeerConfig>): PeerConfig {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined)
  const config = PeerConfig.parse({ ...base, ...Object.fromEntries(given) })
  const [roles, mayControl] = [[...new Set(config.roles)], [...new Set(config.mayControl)]]
  return { ...config, cwd: resolve(config.cwd), roles, mayControl }
}

export function serveFleet(
  router: Router,
  fleet: Fleet,
  home: Home,
  guestNames: () => string[],
): void {
  const names = (): string[] => [...fleet.all().map(({ config }) => config.name), ...guestNames()]
  const checkName = (name: string): void => {
    if (!names().includes(name)) return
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

  fleet.on('changed', (peer) => router.broadcast('peer.changed', fleet.view(peer)))
  fleet.on('removed', (peer) => router.broadcast('peer.removed', { peer }))

  router.handle('peer.list', (_, { caller }) =>
    // Another peer's arguments and conversation are for the owner's eyes.
    fleet
      .views()
      .map((peer) =>
        caller.role === 'owner' || (caller.role === 'peer' && caller.peer === peer.id)
          ? peer
          : { ...peer, args: [], ownSettings: null, envNames: [], task: null, lastMessage: null },
      ),
  )

  router.handle('peer.add', ({ envFile, resume, ...fields }) => {
    const config = merged(DEFAULT_CONFIG, fields)
    checkName(config.name)
    checkConfig(config, resume || null)
    checkFailover(config)
    checkControlled(config, null)
    checkFolder(config.cwd)
    const holder = resume && fleet.all().find(({ conversation }) => conversation?.id === resume)
    if (holder) {
      throw new Refusal(
        'conflict',
        `That conversation belongs to ${holder.config.name}. Start that peer instead.`,
      )
    }
    const conversation = resume ? { id: resume, used: true, transcript: null } : null
    return fleet.view(fleet.add({ config, env: envFile ? readEnvFile(envFile) : {}, conversation }))
  })

  router.handle('peer.update', ({ peer, changes, envFile }) => {
    const before = fleet.get(peer)
    const config = merged(ownConfig(before), changes)
    if (config.name !== before.config.name) checkName(config.name)
    if (config.cwd !== before.config.cwd) checkFolder(config.cwd)
    checkConfig(config, null)
    if (config.failover !== before.config.failover) checkFailover(config)
    if (before.setback.failedOver && config.disallowedTools.length > 0) {
      throw new Refusal(
        'conflict',
        `${before.config.name} is on its second runtime, which would still have those tools. Stop it first.`,
      )
    }
    checkControlled(config, peer)
    const env = envFile ? readEnvFile(envFile) : envFile === null ? {} : before.env
    fleet.update(peer, { ...withOwnConfig(before, config), env })
    return fleet.view(peer)
  })

  router.handle('peer.duplicate', ({ peer, name }) => {
    const original = fleet.get(peer)
    const config = ownConfig(original)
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

  router.handle('peer.reorder', ({ peers }) => {
    const order = new Set([
      ...peers.map((id) => fleet.get(id).id),
      ...fleet.all().map(({ id }) => id),
    ])
    for (const [position, id] of [...order].entries()) fleet.update(id, { position })
  })

  router.handle('peer.pin', ({ peer, pinned }) => fleet.update(peer, { pinned }))
  router.handle('peer.mute', ({ peer, muted }) => fleet.update(peer, { muted }))
  router.handle('peer.markSeen', ({ peer }) => fleet.update(peer, { unread: 0 }))
}
