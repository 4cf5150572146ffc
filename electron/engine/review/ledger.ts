import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import type { z } from 'zod'
import { type Found, Ledger, type Receipt, type Verification, verify } from '#shared/receipt'
import { describeIssue, parseOrRefuse, Refusal } from '#shared/refusal'
import { parseJsonObject } from '../files/json'
import { writeWhole } from '../files/replace'
import { readTextFile } from '../files/text'

export const LEDGER_FILE = 'receipts.json'
const MAX_LEDGER_BYTES = 1024 * 1024

export const EMPTY_LEDGER: Ledger = { version: 1, packet: null, planned: [], receipts: [] }

export async function examine(path: string): Promise<Found> {
  try {
    if (!(await stat(path)).isFile()) return null
    const hash = createHash('sha256')
    // It drops a BOM, which alone is no output.
    const decoder = new TextDecoder()
    let blank = true
    for await (const chunk of createReadStream(path)) {
      hash.update(chunk)
      blank &&= decoder.decode(chunk, { stream: true }).trim() === ''
    }
    return { sha256: hash.digest('hex'), blank }
  } catch {
    return null
  }
}

export function parseAs<T>(schema: z.ZodType<T>, what: string, text: string, source: string): T {
  const parsed = schema.safeParse(parseJsonObject(text, source))
  if (parsed.success) return parsed.data
  throw new Refusal('invalid', `${source} is not ${what}: ${describeIssue(parsed.error)}.`)
}

export function readLedger(file: string): Ledger {
  return parseAs(Ledger, 'a ledger of receipts', readTextFile(file, MAX_LEDGER_BYTES), file)
}

export function writeLedger(file: string, ledger: Ledger): void {
  writeWhole(file, `${JSON.stringify(parseOrRefuse(Ledger, ledger), null, 2)}\n`, undefined, true)
}

/** Adds methods to the plan and then receipts. One that is there already is not added again. */
export function fold(ledger: Ledger, methods: string[], receipts: Receipt[]): Ledger {
  const planned = [...new Set([...ledger.planned, ...methods])]
  const packet = ledger.packet ?? receipts[0]?.packet.sha256 ?? null
  for (const { method, packet: own } of receipts) {
    if (!planned.includes(method))
      throw new Refusal('invalid', `The method ${method} is not planned. Add it with --plan.`)
    if (own.sha256 !== packet)
      throw new Refusal(
        'conflict',
        `The receipt of ${method} is for another packet than this ledger's.`,
      )
  }
  const distinct = new Map(
    [...ledger.receipts, ...receipts].map((one) => [JSON.stringify(one), one]),
  )
  return {
    version: 1,
    packet,
    planned,
    receipts: [...distinct.values()].sort((a, b) => a.at - b.at),
  }
}

/** Against the files as they are now. */
export async function verifyLedger(file: string): Promise<Verification> {
  const ledger = readLedger(file)
  const found = new Map<string, Found>()
  for (const { path } of ledger.receipts.flatMap(({ packet, output }) => [packet, output]))
    if (!found.has(path)) found.set(path, await examine(resolve(dirname(file), path)))
  return verify(ledger, (path) => found.get(path) ?? null)
}
