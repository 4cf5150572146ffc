import { existsSync, readFileSync } from 'node:fs'
import { activityOf, isRunning, type Peer } from '#shared/peer'
import { RESTARTS } from '../../electron/engine/lifecycle/outcome'
import { isAlive } from '../world/processes'
import { isPrinter } from './cast'
import { leftovers, type Quota, quotaOf } from './census'
import { checkLedger, checkPeers, checkScreen, type Finding, INVARIANTS, soFar } from './checks'
import type { Member } from './fault'
import type { Command, Ledger } from './ledger'
import { until } from './patience'
import type { Rig } from './rig'

/** More than one sandbox ever gets. */
const ALL_MAIL = 10_000

/** A longer pause before a restart is cut short, as an owner would, to keep a round quick. */
const LONGEST_PAUSE_S = 2

/** Gathers what the checks judge, and waits until they pass. */
export class Inspector {
  readonly #rig: Rig
  readonly #ledger: Ledger
  readonly #kills = new Map<string, Set<number>>()
  #quota: Quota | null = null

  constructor(rig: Rig, ledger: Ledger) {
    this.#rig = rig
    this.#ledger = ledger
  }

  /** Each request holds a whole conversation, so the model is not left to keep them. */
  listen(): void {
    for (const request of this.#rig.sandbox.model.requests.splice(0)) this.#ledger.hear(request)
  }

  runs({ file }: Command): number {
    return existsSync(file) ? readFileSync(file, 'utf8').split('\n').length - 1 : 0
  }

  async pids(): Promise<Map<string, number>> {
    const peers = await this.#rig.call('peer.list', {})
    return new Map(peers.map(({ name, status }) => [name, (isRunning(status) && status.pid) || -1]))
  }

  /** Gives the request's id. */
  async untilAsked({ token, peer }: Command): Promise<string> {
    let id: string | undefined
    await until(async () => {
      const final = (await this.#ledgerFindings()).filter((finding) => finding.final)
      const waiting = await this.#rig.call('approval.list', {})
      id = waiting.find(({ content }) => content.includes(token))?.id
      return id ? final : [...final, soFar(INVARIANTS.alive, `${peer} never asks for ${token}`)]
    })
    return id ?? ''
  }

  untilCardShows({ token, peer }: Command): Promise<void> {
    return until(async () => {
      const cards = this.#rig.window.page.getByTestId('card').filter({ hasText: token })
      const count = await cards.count()
      return count === 1 ? [] : [soFar(INVARIANTS.once, `${peer}'s ${token} has ${count} cards`)]
    })
  }

  untilPeersAreBack(before: Map<string, number>, victims: string[]): Promise<void> {
    for (const [name, pid] of before) {
      if (victims.includes(name))
        this.#kills.set(name, (this.#kills.get(name) ?? new Set()).add(pid))
    }
    return until(async () => {
      const peers = await this.#rig.call('peer.list', {})
      for (const peer of peers) {
        if (victims.includes(peer.name) && this.#waitsForOwner(peer))
          await this.#rig.call('peer.start', { peer: peer.id })
      }
      return checkPeers(before, peers, victims, isAlive)
    })
  }

  /** Everything in the ledger has had its effect, and no agent has more to do. */
  untilSettled(): Promise<void> {
    return until(async () => {
      this.#rig.sandbox.model.release()
      const busy = (await this.#rig.call('peer.list', {})).filter(
        (peer) => !isPrinter(peer) && activityOf(peer.status) !== 'idle',
      )
      return [
        ...(await this.#ledgerFindings()),
        ...busy.map(({ name, status }) =>
          soFar(INVARIANTS.alive, `${name} does not come to rest: ${JSON.stringify(status)}`),
        ),
      ]
    })
  }

  /** `lastWords` are new on every printer's screen, so a view that has stopped cannot pass. */
  async untilScreensAgree(lastWords: string): Promise<void> {
    for (const peer of this.#rig.peers) {
      await until(async () => {
        const tmux = await this.#rig.capture(peer)
        if (isPrinter(peer) && !tmux.some((row) => row.includes(lastWords)))
          return [soFar(INVARIANTS.alive, `${peer.name} does not print "${lastWords}"`)]
        return checkScreen(peer.name, await this.screen(peer), tmux)
      })
    }
  }

  /** The first call, which follows no fault, sets how much may run. */
  untilTidy(): Promise<void> {
    return until(() => {
      const running = this.#rig.survey()
      this.#quota ??= quotaOf(running, this.#rig.peers.length)
      return leftovers(running, this.#quota).map((found) => soFar(INVARIANTS.tidy, found))
    })
  }

  /** The rows of a peer's terminal in the window, without its history. */
  async screen({ name }: Member): Promise<string[]> {
    const state = await this.#rig.window.terminal(name, 'tile').state()
    return state?.lines.slice(-state.rows).map(({ text }) => text) ?? []
  }

  async #ledgerFindings(): Promise<Finding[]> {
    // What is acknowledged while the evidence is gathered may be missing from it.
    const ledger = this.#ledger.frozen()
    const client = await this.#rig.connect()
    try {
      const [mail, { approvals }] = await Promise.all([
        client.call('mail.list', { limit: ALL_MAIL }),
        client.call('audit.search', {}),
      ])
      this.listen()
      return checkLedger(ledger, { mail, audit: approvals, runs: (command) => this.runs(command) })
    } finally {
      client.close()
    }
  }

  /** Only a peer that has really been killed that often may be given up on. */
  #waitsForOwner({ name, status }: Peer): boolean {
    if (status.state === 'failed') {
      const kills = this.#kills.get(name)?.size ?? 0
      return (
        kills >= RESTARTS.deaths && status.reason.startsWith(`It died ${RESTARTS.deaths} times`)
      )
    }
    const pause = status.state === 'starting' && /again after (\d+) s/.exec(status.detail ?? '')
    return pause ? Number(pause[1]) > LONGEST_PAUSE_S : false
  }
}
