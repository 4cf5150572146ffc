import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { sha256 } from '#adapters/sha256'
import type { Judgement, Receipt } from '#shared/receipt'
import { messageOf, Refusal } from '#shared/refusal'
import { type FullReview, type Review, ReviewId, ReviewRecord } from '#shared/review'
import { writeWhole } from '../files/replace'
import { EMPTY_LEDGER, fold, LEDGER_FILE, readLedger, verifyLedger, writeLedger } from './ledger'
import { diffIn } from './packet'

const KEEP_REVIEWS = 500

const RECORD_FILE = 'review.json'
const PACKET_FILE = 'packet.md'
const OUTPUT_FILE = 'findings.md'

const Stored = ReviewRecord.extend({ version: z.literal(1) })

type Texts = { packet: string; findings: string }
type Facts = Pick<Receipt, 'exit' | 'model' | 'effort' | 'fallback'>

function receiptFor(method: string, { packet, findings }: Texts, facts: Facts): Receipt {
  return {
    version: 1,
    method,
    at: Date.now(),
    ...facts,
    packet: { path: PACKET_FILE, sha256: sha256(packet) },
    output: { path: OUTPUT_FILE, sha256: sha256(findings) },
  }
}

/** The files of a folder that `muster receipts verify` can check, for a review that is kept elsewhere. */
export function evidenceOf(method: string, texts: Texts, facts: Facts): Record<string, string> {
  const ledger = fold(EMPTY_LEDGER, [method], [receiptFor(method, texts, facts)])
  return {
    [PACKET_FILE]: texts.packet,
    [OUTPUT_FILE]: texts.findings,
    [LEDGER_FILE]: `${JSON.stringify(ledger, null, 2)}\n`,
  }
}

/** Reviews as plain files, a folder each, so that other tools can check them and take part. */
export class Archive {
  readonly #root: string

  constructor(root: string) {
    this.#root = root
  }

  /** The plan is written before the reviewer starts, so one that never ends leaves a gap that shows. */
  async begin(record: ReviewRecord, packet: string): Promise<void> {
    const old = (await this.records()).slice(KEEP_REVIEWS - 1)
    for (const { id } of old) await rm(this.#file(id), { recursive: true, force: true })
    await mkdir(this.#file(record.id), { recursive: true, mode: 0o700 })
    await writeFile(this.#file(record.id, PACKET_FILE), packet)
    const ledger = { ...EMPTY_LEDGER, packet: sha256(packet), planned: [record.reviewer] }
    writeLedger(this.#file(record.id, LEDGER_FILE), ledger)
    this.save(record)
  }

  async finish({ id, reviewer }: ReviewRecord, texts: Texts, facts: Facts): Promise<void> {
    await writeFile(this.#file(id, OUTPUT_FILE), texts.findings)
    const file = this.#file(id, LEDGER_FILE)
    writeLedger(file, fold(readLedger(file), [], [receiptFor(reviewer, texts, facts)]))
  }

  save(record: ReviewRecord): void {
    const stored = { version: 1, ...ReviewRecord.parse(record) }
    writeWhole(this.#file(record.id, RECORD_FILE), `${JSON.stringify(stored, null, 2)}\n`)
  }

  async record(id: string): Promise<ReviewRecord> {
    try {
      return ReviewRecord.parse({
        ...Stored.parse(JSON.parse(await this.#text(id, RECORD_FILE))),
        id,
      })
    } catch {
      throw new Refusal('not-found', `There is no review ${id}. List them with: muster reviews`)
    }
  }

  /** Newest first. */
  async records(): Promise<ReviewRecord[]> {
    const records: ReviewRecord[] = []
    for (const id of await readdir(this.#root).catch(() => [])) {
      const record = ReviewId.safeParse(id).success && (await this.record(id).catch(() => null))
      if (record) records.push(record)
    }
    return records.sort((a, b) => b.startedAt - a.startedAt)
  }

  async judge(record: ReviewRecord, running: boolean): Promise<Review> {
    const dir = this.#file(record.id)
    if (running) return { ...record, dir, verdict: null, reasons: [], receipt: null }
    try {
      const { verdict, methods } = await verifyLedger(join(dir, LEDGER_FILE))
      const isOwn = ({ method }: Judgement): boolean => method === record.reviewer
      const reasons = methods.flatMap((one) =>
        one.reasons.map((reason) => (isOwn(one) ? reason : `${one.method}: ${reason}`)),
      )
      return { ...record, dir, verdict, reasons, receipt: methods.find(isOwn)?.receipt ?? null }
    } catch (error) {
      return { ...record, dir, verdict: 'FAILED', reasons: [messageOf(error)], receipt: null }
    }
  }

  async withTexts(review: Review): Promise<FullReview> {
    const text = (name: string): Promise<string> => this.#text(review.id, name).catch(() => '')
    return { ...review, diff: diffIn(await text(PACKET_FILE)), findings: await text(OUTPUT_FILE) }
  }

  #text(id: string, name: string): Promise<string> {
    return readFile(this.#file(id, name), 'utf8')
  }

  #file(id: string, name = ''): string {
    return join(this.#root, id, name)
  }
}
