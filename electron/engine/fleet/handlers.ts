import { cpSync, existsSync, rmSync } from 'node:fs'
import { kindOf } from '#adapters/registry'
import type { Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import type { Core } from '../core'
import { causeOf } from '../files/text'
import { checkSurroundings, type Launcher } from '../launch/launcher'
import { promptForLaunch } from '../prompt/launch'
import type { Worktrees } from '../worktrees/worktrees'
import { peerAsSeenBy } from './discretion'
import { Drafts } from './drafts'

interface FleetParts {
  launcher: Launcher
  worktrees: Worktrees
  guestNames(): string[]
}

/** Gives the check that refuses what `peer.add` would. */
export function serveFleet(
  { hub, fleet, home }: Pick<Core, 'hub' | 'fleet' | 'home'>,
  { launcher, worktrees, guestNames }: FleetParts,
): (params: Params<'peer.add'>) => void {
  const drafts = new Drafts(fleet, home, guestNames)

  fleet.on('changed', (peer) => hub.broadcast('peer.changed', fleet.view(peer)))
  fleet.on('removed', (peer) => hub.broadcast('peer.removed', { peer }))

  hub.handle('peer.list', (_, { caller }) =>
    fleet.views().map((peer) => peerAsSeenBy(caller, peer)),
  )

  hub.handle('peer.preflight', async (params) => {
    const { worktree: order, replacing } = params
    const record = drafts.added(params)
    const worktree = order ? await worktrees.plan(record.config.cwd, order, replacing) : null
    if (worktree) record.config.cwd = worktree.cwd
    const { prompt } = await promptForLaunch(home, [...drafts.others(replacing), record], record)
    return { ...(await launcher.preflight(record, prompt)), worktree }
  })

  hub.handle('peer.add', async (params, connection) => {
    if (params.globalInstructions === false || kindOf(params) === 'router')
      await checkSurroundings(drafts.added(params))
    const onOutput = (text: string): void => hub.tell(connection, 'worktree.output', { text })
    // A peer that would be refused gets no worktree. After the wait for one, it is checked again.
    const cwd = params.worktree
      ? await worktrees.make(drafts.added(params).config.cwd, params.worktree, {
          onOutput,
          signal: connection.gone,
        })
      : params.cwd
    const { id, config, env, conversation } = drafts.added({ ...params, cwd })
    return fleet.view(fleet.add({ config, env, conversation }, id))
  })

  hub.handle('peer.update', async (params) => {
    if (params.changes.globalInstructions === false || params.secret !== undefined)
      await checkSurroundings(drafts.updated(params))
    const { config, setback, env } = drafts.updated(params)
    fleet.update(params.peer, { config, setback, env })
    return fleet.view(params.peer)
  })

  hub.handle('peer.duplicate', ({ peer, name }) => {
    const original = fleet.get(peer)
    const config = drafts.duplicated(original, name)
    const added = fleet.add({ config, env: original.env, conversation: null })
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
  return (params) => drafts.added(params)
}
