import type { OpenAsk } from '#adapters/contract'
import { type Approval, Ask, Outcome } from '#shared/approval'
import { newId } from '../ids'
import type { RunId } from '../lifecycle/runs'
import type { Database } from '../store/database'

export interface StoredApproval extends Approval {
  /** With its launch, this names the request to the adapter. */
  key: string
  launch: string
}

export class ApprovalStore {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  add({ peer, launch }: RunId, peerName: string, { key, ask, askedAt }: OpenAsk): StoredApproval {
    const id = newId('a')
    const at = Math.round(askedAt)
    this.#database
      .prepare(
        'INSERT INTO approvals (id, peer, peer_name, launch, key, ask, asked_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
      )
      .run(id, peer, peerName, launch, key, JSON.stringify(ask), at)
    return { ...ask, id, peer, peerName, launch, key, askedAt: at, outcome: null }
  }

  settle(approval: StoredApproval, outcome: Outcome): StoredApproval {
    this.#database
      .prepare('UPDATE approvals SET outcome = ?, settled_at = ? WHERE id = ?')
      .run(JSON.stringify(outcome), outcome.at, approval.id)
    return { ...approval, outcome }
  }

  byId(id: string): StoredApproval | undefined {
    return this.#select('id = ?', id)[0]
  }

  byKey(launch: string, key: string): StoredApproval | undefined {
    return this.#select('launch = ? AND key = ?', launch, key)[0]
  }

  /** Oldest first. */
  pending(): StoredApproval[] {
    return this.#select('settled_at IS NULL ORDER BY asked_at')
  }

  pendingOf(peer: string): StoredApproval[] {
    return this.#select('settled_at IS NULL AND peer = ?', peer)
  }

  latestSettled(count: number): StoredApproval[] {
    return this.#select('settled_at IS NOT NULL ORDER BY settled_at DESC LIMIT ?', count)
  }

  #select(condition: string, ...values: (string | number)[]): StoredApproval[] {
    const rows = this.#database.prepare(`SELECT * FROM approvals WHERE ${condition}`).all(...values)
    return rows.map((row) => ({
      ...Ask.parse(JSON.parse(String(row.ask))),
      id: String(row.id),
      peer: String(row.peer),
      peerName: String(row.peer_name),
      launch: String(row.launch),
      key: String(row.key),
      askedAt: Number(row.asked_at),
      outcome: row.outcome === null ? null : Outcome.parse(JSON.parse(String(row.outcome))),
    }))
  }
}
