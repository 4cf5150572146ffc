import { setTimeout as sleep } from 'node:timers/promises'
import { parseOrRefuse, Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import type { Gate, PaneAccess, Session, SessionContext } from '../contract'
import { UNSAVED, unsavedIn } from '../unsaved'
import { Agents, SessionInfo } from './api'
import { isMarkAlive } from './background'
import { Channel, nullIfMissing } from './channel'
import { HttpCourier } from './courier'
import { type Launch, LaunchFiles } from './launch-files'
import { Observer } from './observer'
import { OpenAsks } from './open-asks'
import { areGated } from './plugin/gating'
import { Tickets } from './plugin/tickets'
import { readComposer, readView } from './screens'
import { type Voice, voiceOf } from './voice'

/** A compaction waits for the turn before it, and then for the model. */
const COMPACT_MS = 10 * 60_000
/** The TUI ignores a request to show a session until it is up, and nothing says when that is. */
const SHOW = { tries: 300, ms: 200 }

export function connect(context: SessionContext): Session {
  const files = new LaunchFiles(context.dir)
  const launch = files.launch.read()
  if (launch) return new OpenCodeSession(context, files, launch)
  const detail = 'The record of its channel is lost. Restart it.'
  context.report({ type: 'activity', activity: 'unknown', detail })
  return { controls: {}, close: () => {} }
}

class OpenCodeSession implements Session {
  readonly courier: HttpCourier
  readonly gate: Gate
  readonly #pane: PaneAccess
  readonly #files: LaunchFiles
  readonly #launch: Launch
  readonly #channel: Channel
  readonly #observer: Observer
  readonly #commands = new Serial()
  readonly #closing = new AbortController()

  constructor(context: SessionContext, files: LaunchFiles, launch: Launch) {
    const closing = this.#closing.signal
    const report: SessionContext['report'] = (event) => {
      if (!closing.aborted) context.report(event)
    }
    const channel = new Channel(launch, () => files.listener.read(), closing)
    const asks = new OpenAsks(channel, launch)
    const prepare = (): Promise<void> => this.#prepare()
    const observer = new Observer({ report, files, channel, asks, closing, prepare })
    this.#pane = context.pane
    this.#files = files
    this.#launch = launch
    this.#channel = channel
    this.#observer = observer
    const voice = (session: string): Promise<Voice> => this.#voice(session)
    const tickets = new Tickets(files.ticketsDir)
    const { store } = launch
    this.courier = new HttpCourier({ report, store, tickets, channel, observer, voice })
    this.gate = {
      refresh: () => observer.look(),
      check: async (key, decision) => asks.check(key, decision),
      answer: (key, decision) => asks.answer(key, decision),
    }
    observer.run().catch((error: unknown) => {
      if (!closing.aborted) console.error('Cannot observe OpenCode:', error)
    })
  }

  readonly controls = {
    interrupt: () => this.#interrupt(),
    compact: () => this.#commands.run(() => this.#compact()),
    clear: () => this.#commands.run(() => this.#clear()),
  }

  async unsaved(): Promise<string | null> {
    const { statuses, whereabouts } = this.#observer
    if (Object.keys(statuses).some((id) => id !== whereabouts?.session)) return UNSAVED.subagent
    if (await isMarkAlive(this.#launch.shellMark.join('='))) return UNSAVED.command
    return unsavedIn(readComposer(await this.#pane.screen()))
  }

  close(): void {
    this.#closing.abort()
  }

  /** Gives a new launch its session, or finishes what an earlier engine began. */
  async #prepare(): Promise<void> {
    await this.#ensureGated()
    const whereabouts = this.#files.whereabouts.read()
    if (!whereabouts) return this.#begin()
    if (!whereabouts.prompted && readView(await this.#pane.screen()) === 'home') {
      await this.#show(whereabouts.session)
    }
  }

  /** The plugin lets no tool of an ungated agent run. A full reload builds them in the right order. */
  async #ensureGated(): Promise<void> {
    if (!this.#launch.gated || areGated(await this.#channel.get('/agent', Agents))) return
    await this.#channel.post('/instance/dispose')
    throw new Refusal('failed', 'OpenCode lost its gating in a reload, and is loading it again.')
  }

  /** Every session at work, since one that the pane has left goes on by itself. */
  async #interrupt(): Promise<void> {
    await this.#observer.look()
    const sessions = new Set([this.#session(), ...Object.keys(this.#observer.statuses)])
    for (const session of sessions) await this.#channel.post(`/session/${session}/abort`)
    await this.#observer.look()
  }

  async #compact(): Promise<void> {
    const session = this.#session()
    const info = await this.#channel.get(`/session/${session}`, SessionInfo)
    if (!info.model) throw new Refusal('conflict', 'There is nothing to compact yet.')
    const { model } = await this.#voice(session)
    await this.#channel.post(`/session/${session}/summarize`, model, COMPACT_MS)
    await this.#observer.look()
    const { failure } = this.#observer.turn
    if (failure) throw new Refusal('failed', 'OpenCode could not compact. Its pane says why.')
  }

  async #clear(): Promise<void> {
    await this.#observer.look()
    if (this.#observer.inTurn) {
      throw new Refusal('conflict', 'It is in a turn. Wait for that, or interrupt it first.')
    }
    await this.#begin()
    await this.#observer.look()
  }

  /** Makes a session, and brings the pane to it. */
  async #begin(): Promise<void> {
    const { id } = parseOrRefuse(SessionInfo, await this.#channel.post('/session'))
    this.#files.whereabouts.write({ session: id, prompted: false })
    this.#observer.follow()
    await this.#show(id)
  }

  async #show(sessionID: string): Promise<void> {
    for (let tries = 0; tries < SHOW.tries; tries++) {
      const known = await this.#channel
        .post('/tui/select-session', { sessionID })
        .catch(nullIfMissing)
      // The session has been deleted, which is no fault of the channel.
      if (!known) return
      await sleep(SHOW.ms, undefined, { signal: this.#closing.signal })
      if (readView(await this.#pane.screen()) === 'session') return
    }
    throw new Refusal('failed', 'OpenCode does not show the new session in its pane.')
  }

  /** The peer's model holds until a prompt in this session has had the chance to choose another. */
  #voice(session: string): Promise<Voice> {
    return voiceOf(
      this.#channel,
      session,
      this.#observer.whereabouts?.prompted ? null : this.#launch.model,
    )
  }

  #session(): string {
    this.#observer.follow()
    const session = this.#observer.whereabouts?.session
    if (!session) throw new Refusal('failed', 'Its channel is down. Use its pane.')
    return session
  }
}
