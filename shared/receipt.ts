import { z } from 'zod'
import { FlagValue, Name, word } from './words'

const MAX_METHODS = 50
const MAX_RECEIPTS = 200

const Digest = z.string().regex(/^[0-9a-f]{64}$/, 'not a SHA-256 digest')

/** A relative path is from the folder of the file that holds the receipt. */
const Evidence = z.object({ path: word(4096).min(1), sha256: Digest })

/** What one dispatch of a packet to a reviewer came to. */
export const Receipt = z.object({
  version: z.literal(1),
  method: Name,
  at: z.number(),
  /** Null if it was ended by a signal, or never began. */
  exit: z.number().int().nullable(),
  packet: Evidence,
  output: Evidence,
  /** As they were sent. A null model was left to the reviewer's default. */
  model: FlagValue.nullable(),
  effort: FlagValue.nullable(),
  /** Why this is not the independent review that was planned, if it is not. */
  fallback: word(1000).nullable(),
})
export type Receipt = z.infer<typeof Receipt>

/** The methods that were to review one packet, and the receipts so far, oldest first. */
export const Ledger = z.object({
  version: z.literal(1),
  /** The packet's digest. Null until the first receipt. */
  packet: Digest.nullable(),
  planned: z.array(Name).max(MAX_METHODS),
  receipts: z.array(Receipt).max(MAX_RECEIPTS),
})
export type Ledger = z.infer<typeof Ledger>

/** From the worst to the best. It says whether a review ran, and nothing of what that found. */
export const Verdict = z.enum(['FAILED', 'UNKNOWN', 'PROPOSED', 'ACHIEVED'])
export type Verdict = z.infer<typeof Verdict>

export const Judgement = z.object({
  method: z.string(),
  verdict: Verdict,
  /** Why it is not ACHIEVED. */
  reasons: z.array(z.string()),
  receipt: Receipt.nullable(),
})
export type Judgement = z.infer<typeof Judgement>

export const Verification = z.object({ verdict: Verdict, methods: z.array(Judgement) })
export type Verification = z.infer<typeof Verification>

/** A file as it is now. Null if it cannot be read. */
export type Found = { sha256: string; blank: boolean } | null

/** Only a method's latest receipt counts, so a retry replaces a failure and a failure a pass. */
export function verify(ledger: Ledger, find: (path: string) => Found): Verification {
  const methods = ledger.planned.map((method): Judgement => {
    const receipt = ledger.receipts.findLast((candidate) => candidate.method === method) ?? null
    const faults: [Verdict, string][] = receipt
      ? faultsOf(receipt, ledger.packet, find)
      : [['FAILED', 'it has no receipt']]
    const reasons = faults.map(([, reason]) => reason)
    return { method, receipt, reasons, verdict: worstOf(faults.map(([verdict]) => verdict)) }
  })
  const verdict = methods.length > 0 ? worstOf(methods.map((one) => one.verdict)) : 'FAILED'
  return { verdict, methods }
}

function faultsOf(
  receipt: Receipt,
  packet: string | null,
  find: (path: string) => Found,
): [Verdict, string][] {
  const faults: [Verdict, string][] = []
  const fail = (reason: string): number => faults.push(['FAILED', reason])
  if (receipt.exit === null) fail('the reviewer did not run to its end')
  else if (receipt.exit !== 0) fail(`the reviewer exited with status ${receipt.exit}`)
  if (receipt.packet.sha256 !== packet) fail('its receipt is for another packet')
  for (const part of ['packet', 'output'] as const) {
    const found = find(receipt[part].path)
    if (!found) fail(`the ${part} cannot be read`)
    else if (found.sha256 !== receipt[part].sha256) fail(`the ${part} has changed since`)
    else if (found.blank) fail(`the ${part} is empty`)
  }
  if (receipt.model === null) faults.push(['UNKNOWN', 'no model was pinned'])
  if (receipt.fallback !== null) faults.push(['PROPOSED', receipt.fallback])
  return faults
}

function worstOf(verdicts: Verdict[]): Verdict {
  return Verdict.options.find((verdict) => verdicts.includes(verdict)) ?? 'ACHIEVED'
}
