import { envelope } from '#adapters/envelope'
import { isAgent, kindOf } from '#adapters/registry'
import { OWNER, type PeerStatus } from '#shared/peer'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { Run, Runs } from '../lifecycle/runs'
import type { Eventually } from '../store/disk'
import { isDiskFull } from '../store/errors'
import { type Directory, expectsMail } from './directory'
import { Doorbell } from './doorbell'
import type { Entry } from './entry'
import type { Ledger } from './ledger'
import { type Hold, type Line, lineUp } from './line'
import { Round } from './round'
import type { MailStore } from './store'
import { MAX_FRUITLESS_WAKES, Waker } from './waker'

const WHY_NOT_LIVE: Record<Exclude<PeerStatus['state'], 'live'>, string> = {
  asleep: 'it is asleep',
  starting: 'it is still starting',
  stopped: 'it is stopped',
  failed: 'the peer has failed, and needs a start',
}
const UNCLAIMED = 'it has not been claimed yet'
const IN_DOUBT = 'no receipt came, so its record is being searched'
const WILL_NOT_WAKE = `it was woken ${MAX_FRUITLESS_WAKES} times and took no mail; start it yourself`

interface DispatchParts {
  store: MailStore
  ledger: Ledger
  directory: Directory
  fleet: Fleet
  runs: Runs
  eventually: Eventually
  wake(peer: string): void
}

const idsOf = (entries: Entry[]): string[] => entries.map(({ id }) => id)

/** Keeps each recipient's line moving, and the reason on whatever waits in it true. */
export class Dispatch {
  readonly holds: Hold[] = []
  /** Hears that mail waits to go to another machine. */
  onFarMail = (_host: string): void => {}
  readonly #parts: DispatchParts
  readonly #waker: Waker
  readonly #rounds = new WeakMap<Run, Round>()
  readonly #doorbells = new WeakMap<Run, Doorbell>()
  readonly #due = new Set<string>()
  /** What waited for each peer when it began to end, or waits while it is in line to start. */
  readonly #leftBehind = new Map<string, string[]>()
  #working = false

  constructor(parts: DispatchParts) {
    const { store, ledger, fleet, runs, eventually } = parts
    this.#parts = parts
    this.#waker = new Waker(parts.wake)
    const peerChanged = (peer: string): void => {
      this.#waker.observe(peer, fleet.find(peer)?.status.state === 'asleep')
      this.attend(peer)
    }
    for (const { id } of fleet.all()) peerChanged(id)
    fleet.on('changed', peerChanged)
    fleet.on('removed', (peer) => {
      this.#waker.forget(peer)
      this.attend(peer)
    })
    store.on('changed', ({ recipient }) => this.attend(recipient))
    runs.on('opened', (run) => this.#open(run))
    runs.on('ended', (peer, { cause }) => {
      // The owner's word outweighs the mail that was there, but not what has come since.
      if (cause === 'slept') this.#waker.disregard(peer, this.#leftBehind.get(peer) ?? [])
      this.#leftBehind.delete(peer)
    })
    runs.on('event', ({ peer }, event) => {
      if (event.type === 'received') eventually(() => ledger.receive(peer, event.message))
      const run = runs.find(peer)
      if (run) this.#rounds.get(run)?.stir()
    })
  }

  /** Until then nothing moves, since peers may be running that have not been found again. */
  begin(): void {
    this.#working = true
    this.resume()
  }

  /** Takes up every lease and line as it is stored. A step that a full disk refused is taken again. */
  resume(): void {
    const { store, ledger } = this.#parts
    if (!this.#working) return
    for (const recipient of store.recipients())
      for (const entry of store.open(recipient)) ledger.watch(entry)
    this.attendAll()
  }

  close(): void {
    this.#working = false
    this.#parts.ledger.close()
  }

  line(recipient: string): Line {
    return lineUp(this.#parts.store.open(recipient), this.holds)
  }

  /** What waits now does not wake it. */
  letSleep(peer: string): void {
    this.#waker.disregard(peer, idsOf(this.line(peer).unheld))
  }

  attendAll(): void {
    for (const recipient of this.#parts.store.recipients()) this.attend(recipient)
  }

  /** Later, so that many changes cost one look and no listener runs inside another. */
  attend(recipient: string): void {
    if (!this.#working || this.#due.has(recipient)) return
    if (recipient === OWNER && !this.#parts.directory.hostOf(OWNER)) return
    this.#due.add(recipient)
    queueMicrotask(() => {
      this.#due.delete(recipient)
      try {
        if (this.#working) this.#look(recipient)
      } catch (error) {
        if (!isDiskFull(error)) console.error('Cannot attend to mail:', error)
      }
    })
  }

  #open(run: Run): void {
    const { store, ledger, directory, fleet } = this.#parts
    const { courier } = run.session
    const peer = (): PeerRecord => fleet.get(run.peer)
    const line = (): Line => this.line(run.peer)
    run.holding.signal.addEventListener('abort', () =>
      this.#leftBehind.set(run.peer, idsOf(line().unheld)),
    )
    if (courier) {
      const round = new Round({
        run,
        courier,
        store,
        ledger,
        peer,
        line,
        envelopeOf: (entry) =>
          envelope({ ...store.withBody(entry), ...directory.signatureOf(entry) }),
        mayControl: (sender) =>
          sender === OWNER || (fleet.find(sender)?.config.mayControl.includes(run.peer) ?? false),
        obstructed: () => this.attend(run.peer),
      })
      this.#rounds.set(run, round)
    } else {
      const queued = (): Entry[] =>
        peer().config.mailNotice ? line().unheld.filter(({ status }) => status === 'queued') : []
      this.#doorbells.set(run, new Doorbell(run, queued))
    }
    this.attend(run.peer)
  }

  #look(recipient: string): void {
    const { store, ledger, directory, fleet } = this.#parts
    const line = this.line(recipient)
    if (!directory.find(recipient)) {
      for (const { id } of line.all) ledger.fail(id, 'its recipient was removed')
      return
    }
    const peer = fleet.find(recipient)
    const { inHand } = line
    // No receipt comes from an agent that has ended. The change brings another look.
    if (inHand?.status === 'delivering' && inHand.doubt && peer?.status.state !== 'live') {
      ledger.expire(inHand.id)
      return
    }

    const host = directory.hostOf(recipient)
    const next = host
      ? line.unheld.find(({ status }) => status === 'queued')
      : (inHand ?? line.unheld[0])
    if (host && next) this.onFarMail(host)
    const elsewhere = host ? `it has not reached ${host} yet` : UNCLAIMED
    const obstacle = peer ? this.#advance(peer, line, next) : elsewhere
    let shown: string | null = null
    for (const entry of line.all) {
      if (entry.status !== 'queued') continue
      const reason = line.held.get(entry.id) ?? (entry === next ? obstacle : null)
      // The round may just have taken it.
      if (reason !== entry.reason && store.entry(entry.id).status === 'queued')
        store.change(entry.id, { reason })
      shown ??= reason
    }
    fleet.annotate(recipient, { mail: { waiting: line.all.length, reason: shown } })
  }

  /** Does what the peer's state allows, and gives what keeps the next message waiting. */
  #advance({ id, config, status, launch }: PeerRecord, line: Line, next?: Entry): string | null {
    if (status.state === 'starting' && !launch) this.#leftBehind.set(id, idsOf(line.unheld))
    const wakes = status.state === 'asleep' && (expectsMail(config) || kindOf(config) === 'router')
    if (wakes && !this.#waker.rouse(id, idsOf(line.unheld))) return WILL_NOT_WAKE
    if (status.state !== 'live') return WHY_NOT_LIVE[status.state]
    const run = this.#parts.runs.find(id)
    const round = run && this.#rounds.get(run)
    void round?.nudge()
    if (run) this.#doorbells.get(run)?.nudge()
    if (!isAgent(config)) return UNCLAIMED
    return next?.doubt ? IN_DOUBT : ((next && round?.obstacleTo(next.id)) ?? null)
  }
}
