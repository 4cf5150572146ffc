import { cpSync, existsSync, rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { DEFAULT_CONFIG, PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { readEnvFile } from '../environment/env-file'
import { causeOf } from '../files/text'
import type { Home } from '../home'
import type { Router } from '../server/router'
import { checkConfig, checkFolder, copyName } from './checks'
import type { Fleet } from './fleet'

function merged(base: Partial<PeerConfig>, changes: Partial<PeerConfig>): PeerConfig {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined)
  const config = PeerConfig.parse({ ...base, ...Object.fromEntries(given) })
  return { ...config, cwd: resolve(config.cwd) }
}

export function serveFleet(router: Router, fleet: Fleet, home: Home): void {
  const names = (): string[] => fleet.all().map(({ config }) => config.name)
  const checkName = (name: string): void => {
    if (!names().includes(name)) return
    throw new Refusal('conflict', `There is already a peer named ${name}. Choose another name.`)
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
          : { ...peer, args: [], envNames: [], task: null, lastMessage: null },
      ),
  )

  router.handle('peer.add', ({ envFile, resume, ...fields }) => {
    const config = merged(DEFAULT_CONFIG, fields)
    checkName(config.name)
    checkConfig(config, resume || null)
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
    const config = merged(before.config, changes)
    if (config.name !== before.config.name) checkName(config.name)
    if (config.cwd !== before.config.cwd) checkFolder(config.cwd)
    checkConfig(config, null)
    const env = envFile ? readEnvFile(envFile) : envFile === null ? {} : before.env
    fleet.update(peer, { config, env })
    return fleet.view(peer)
  })

  router.handle('peer.duplicate', ({ peer, name }) => {
    const { config, env } = fleet.get(peer)
    if (name) checkName(name)
    const copy = { ...config, name: name ?? copyName(config.name, names()) }
    const added = fleet.add({ config: copy, env, conversation: null })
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
