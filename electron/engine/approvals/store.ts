import { type Approval, Ask, Outcome, Risk } from '#shared/approval'
import { AUDIT_PAGE, type AuditQuery, describeOutcome, endingOf, remarkOf } from '#shared/audit'
import { newId } from '../ids'
import { type Database, transaction } from '../store/database'
import { placeOf, type Reader, type Row, type Value } from '../store/reader'

export interface StoredApproval extends Omit<Approval, 'deadline'> {
  /** With its launch, this names the request to the adapter. */
  key: string
  launch: string
}

export interface Page<T> {
  approvals: T[]
  more: boolean
}

/** `account` is the outcome in words. The request's JSON would also match on its keys and escapes. */
const SEARCHED = `concat_ws(' ', id, peer_name, account, risks, ask ->> 'kind',
  ask ->> 'tool', ask ->> 'summary', ask ->> 'content', ask ->> 'details', ask ->> 'note',
  ask ->> 'cwd', ask ->> 'subagent')`

/** Every request that there has been, which makes it the audit trail too. Nothing is deleted. */
export class ApprovalStore {
  readonly #database: Database
  readonly #reader: Reader

  constructor(database: Database, reader: Reader) {
    this.#database = database
    this.#reader = reader
  }

  add(fields: Omit<StoredApproval, 'id' | 'outcome'>, given = newId('a')): StoredApproval {
    const added = { ...fields, id: given, askedAt: Math.round(fields.askedAt), outcome: null }
    const { id, peer, peerName, sessionId, launch, key, risks, askedAt } = added
    this.#database
      .prepare(
        `INSERT INTO approvals
           (id, peer, peer_name, session, launch, key, ask, risks, asked_at, ending, account)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'waiting', '')`,
      )
      .run(
        id,
        peer,
        peerName,
        sessionId,
        launch,
        key,
        askJson(added),
        JSON.stringify(risks),
        askedAt,
      )
    return added
  }

  amend(approval: StoredApproval, changes: Pick<Ask, 'handling' | 'expiresAt'>): StoredApproval {
    const amended = { ...approval, ...changes }
    this.#database
      .prepare('UPDATE approvals SET ask = ? WHERE id = ?')
      .run(askJson(amended), approval.id)
    return amended
  }

  settle(approval: StoredApproval, outcome: Outcome): StoredApproval {
    const account = `${describeOutcome(outcome)} ${remarkOf(outcome) ?? ''}`.trim()
    this.#database
      .prepare(
        'UPDATE approvals SET outcome = ?, ending = ?, account = ?, settled_at = ? WHERE id = ?',
      )
      .run(JSON.stringify(outcome), endingOf(outcome), account, outcome.at, approval.id)
    return { ...approval, outcome }
  }

  /** For one that never waited here. In one step, so that no crash leaves it waiting. */
  keepSettled(approval: StoredApproval, outcome: Outcome): void {
    transaction(this.#database, () => {
      this.settle(this.byId(approval.id) ?? this.add(approval, approval.id), {
        ...outcome,
        at: Math.round(outcome.at),
      })
    })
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

  /** Newest first. */
  async search({
    text = '',
    peer,
    ending,
    since,
    after,
  }: AuditQuery): Promise<Page<StoredApproval>> {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean)
    const tests: [string, Value | undefined][] = [
      ['peer = ?', peer],
      ['ending = ?', ending],
      ['asked_at >= ?', since],
      ['position < (SELECT position FROM approvals WHERE id = ?)', after],
      ...words.map((word) => placeOf(word, SEARCHED)),
    ]
    const given = tests.filter((test): test is [string, Value] => test[1] !== undefined)
    const condition = given.map(([sql]) => sql).join(' AND ') || 'true'
    const rows = await this.#reader.all(
      `SELECT * FROM approvals WHERE ${condition} ORDER BY position DESC LIMIT ${AUDIT_PAGE + 1}`,
      given.map(([, value]) => value),
    )
    return { approvals: rows.slice(0, AUDIT_PAGE).map(fromRow), more: rows.length > AUDIT_PAGE }
  }

  #select(condition: string, ...values: Value[]): StoredApproval[] {
    const sql = `SELECT * FROM approvals WHERE ${condition}`
    return this.#database
      .prepare(sql)
      .all(...values)
      .map(fromRow)
  }
}

function askJson(approval: StoredApproval): string {
  return JSON.stringify(Ask.parse(approval))
}

function fromRow(row: Row): StoredApproval {
  return {
    ...Ask.parse(JSON.parse(String(row.ask))),
    id: String(row.id),
    peer: String(row.peer),
    peerName: String(row.peer_name),
    sessionId: row.session === null ? null : String(row.session),
    launch: String(row.launch),
    key: String(row.key),
    risks: Risk.array().parse(JSON.parse(String(row.risks))),
    askedAt: Number(row.asked_at),
    outcome: row.outcome === null ? null : Outcome.parse(JSON.parse(String(row.outcome))),
  }
}
