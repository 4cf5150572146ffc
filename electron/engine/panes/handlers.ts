import { kindOf } from '#adapters/registry'
import { Refusal } from '#shared/refusal'
import type { Inbox } from '../approvals/inbox'
import { announceKey } from '../background-thread'
import { loginEnvironment, loginShell } from '../environment/login'
import { locale, terminalEnvironment } from '../environment/terminal'
import { checkFolder } from '../fleet/checks'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { Runs } from '../lifecycle/runs'
import type { Connection, Hub } from '../server/hub'
import { TMUX_ENV } from '../tmux/server'
import { SESSION } from '../tmux/spawn'
import type { Feed } from './feed'
import { refuseAnswerByKeys, refusePasteToRouter, wouldDecide, wouldDisturbRouter } from './guards'
import type { LastScreens } from './last-screens'
import { Viewer } from './viewer'

interface PaneParts {
  fleet: Fleet
  runs: Runs
  inbox: Inbox
  lastScreens: LastScreens
  feedOf(peer: string): Feed
}

type Watches = Map<number, { feed: Feed; viewer: Viewer }>

const CTRL_Z = 0x1a

/** A window shows a pane once or twice, and each new watch costs a snapshot for all the others. */
const MAX_WATCHES_PER_PANE = 32

/** A suspended agent or router would wait for an `fg` that no shell is there to give. */
function suspends(peer: PeerRecord | undefined, keys: Uint8Array): boolean {
  return keys.includes(CTRL_Z) && !!peer && kindOf(peer.config) !== 'program'
}

export function servePanes(hub: Hub, parts: PaneParts): void {
  const { fleet, runs, inbox, lastScreens, feedOf } = parts
  const byConnection = new WeakMap<Connection, Watches>()
  const watchesOf = (connection: Connection): Watches => {
    const known = byConnection.get(connection)
    if (known) return known
    const watches: Watches = new Map()
    byConnection.set(connection, watches)
    connection.gone.addEventListener('abort', () => {
      for (const { feed, viewer } of watches.values()) feed.remove(viewer)
    })
    return watches
  }
  const unwatch = (connection: Connection, watch: number): void => {
    const entry = watchesOf(connection).get(watch)
    entry?.feed.remove(entry.viewer)
    watchesOf(connection).delete(watch)
  }

  hub.handle('pane.watch', ({ watch, peer, history }, connection) => {
    unwatch(connection, watch)
    const feed = feedOf(peer)
    const others = [...watchesOf(connection).values()].filter((other) => other.feed === feed)
    if (others.length >= MAX_WATCHES_PER_PANE) {
      const limit = `A connection is limited to ${MAX_WATCHES_PER_PANE} watches of one pane.`
      throw new Refusal('conflict', limit)
    }
    const entry = { feed, viewer: new Viewer(watch, history, connection.send) }
    watchesOf(connection).set(watch, entry)
    entry.feed.add(entry.viewer)
  })
  hub.handle('pane.unwatch', ({ watch }, connection) => unwatch(connection, watch))
  hub.handle('pane.claimSize', ({ watch, size, rank }, connection) => {
    const entry = watchesOf(connection).get(watch)
    entry?.feed.claim(entry.viewer, size, rank)
  })

  hub.handleStream((frame, connection) => {
    if (frame.type === 'ack') {
      const entry = watchesOf(connection).get(frame.watch)
      entry?.feed.acknowledge(entry.viewer, frame.bytes)
      return
    }
    const record = fleet.find(frame.peer)
    if (
      suspends(record, frame.data) ||
      wouldDisturbRouter(connection.caller, record?.config) ||
      wouldDecide(connection.caller, record, inbox)
    )
      return
    announceKey()
    // Keys for a pane that has just gone are dropped, as a terminal drops them.
    return runs
      .find(frame.peer)
      ?.pane.type(frame.data)
      .catch(() => {})
  })
  hub.handle('pane.paste', ({ peer, text }, connection) => {
    refusePasteToRouter(connection.caller, fleet.find(peer)?.config)
    refuseAnswerByKeys(connection.caller, fleet.find(peer), inbox)
    return runs.require(fleet.get(peer)).pane.paste(text)
  })

  hub.handle('pane.screen', ({ peer }) => {
    const last = (): string => lastScreens.read(peer)?.text ?? ''
    return runs.find(fleet.get(peer).id)?.pane.text().catch(last) ?? last()
  })

  hub.handle('pane.terminal', async ({ peer, kind }) => {
    const record = fleet.get(peer)
    if (kind === 'attach') {
      const argv = [...runs.require(record).pane.server.argv, '-N', 'attach', '-t', `=${SESSION}`]
      return { argv, cwd: '/', env: terminalEnvironment({ ...TMUX_ENV, ...locale() }) }
    }
    checkFolder(record.config.cwd)
    const { env } = await loginEnvironment()
    return { argv: [loginShell(env), '-l'], cwd: record.config.cwd, env: terminalEnvironment(env) }
  })
}
