import { existsSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import { Receipt, type Verification } from '#shared/receipt'
import { parseOrRefuse, Refusal } from '#shared/refusal'
import { ReviewId } from '#shared/review'
import { withLock } from '../engine/files/lock'
import { resolveHome } from '../engine/home'
import {
  EMPTY_LEDGER,
  examine,
  fold,
  LEDGER_FILE,
  parseAs,
  readLedger,
  verifyLedger,
  writeLedger,
} from '../engine/review/ledger'
import { absolute, repeated } from './arguments'
import { readInput } from './input'
import { dataCommand, type JsonOption, print, table } from './output'

interface EmitOptions {
  method: string
  packet: string
  output: string
  exit: number
  model?: string
  effort?: string
  fallback?: string
}

/** A review's id, a folder that holds a ledger, or the file. */
function ledgerFile(given: string): string {
  const isReview = ReviewId.safeParse(given).success
  const path = isReview ? join(resolveHome(process.env).reviews, given) : absolute(given)
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return join(path, LEDGER_FILE)
  if (isReview) throw new Refusal('not-found', `There is no review ${given}.`)
  return path
}

function parseStatus(text: string): number {
  if (!/^\d{1,3}$/.test(text)) throw new InvalidArgumentError('Give an exit status, such as 0.')
  return Number(text)
}

async function emit(options: EmitOptions): Promise<void> {
  const evidence = async (given: string): Promise<Receipt['packet']> => {
    const path = absolute(given)
    const found = await examine(path)
    if (!found) throw new Refusal('invalid', `${path} is not a file that can be read.`)
    return { path, sha256: found.sha256 }
  }
  const { method, exit, model = null, effort = null, fallback = null } = options
  const receipt = parseOrRefuse(Receipt, {
    version: 1,
    method,
    at: Date.now(),
    exit,
    model,
    effort,
    fallback,
    packet: await evidence(options.packet),
    output: await evidence(options.output),
  })
  console.log(JSON.stringify(receipt, null, 2))
}

async function readReceipt(file: string): Promise<Receipt> {
  const source = file === '-' ? 'Standard input' : file
  const receipt = parseAs(Receipt, 'a receipt', await readInput(file, 'receipt'), source)
  for (const part of [receipt.packet, receipt.output]) part.path = resolve(dirname(file), part.path)
  return receipt
}

function printVerification(options: JsonOption, verification: Verification): void {
  const rows = verification.methods.map(({ method, verdict, receipt, reasons }) => [
    method,
    verdict,
    receipt?.model ?? '-',
    receipt?.effort ?? '-',
    reasons.join('; '),
  ])
  print(options, verification, table(['METHOD', 'VERDICT', 'MODEL', 'EFFORT', ''], rows))
}

export function addReceiptCommands(program: Command): void {
  const receipts = program
    .command('receipts')
    .description('record and check that reviews ran; these need no engine')

  dataCommand(receipts, 'emit', 'print the receipt of one dispatch, as JSON')
    .requiredOption('--method <name>', 'which reviewer it was')
    .requiredOption('--packet <file>', 'what it was given')
    .requiredOption('--output <file>', 'what it answered')
    .requiredOption('--exit <status>', 'how it exited', parseStatus)
    .option('--model <model>', 'the model that was pinned')
    .option('--effort <effort>', 'the effort that was sent')
    .option('--fallback <reason>', 'it stood in for the reviewer that was planned')
    .action(emit)

  dataCommand(
    receipts,
    'fold <ledger> [receipts...]',
    'add receipts to a ledger or a review; - is standard input',
  )
    .option('--plan <method>', 'a method that must have a receipt; may be repeated', repeated)
    .action(
      async (
        given: string,
        files: string[],
        options: JsonOption & { plan?: string[] },
        command: Command,
      ) => {
        if (!options.plan && files.length === 0) command.error('error: give --plan, or receipts')
        const file = ledgerFile(given)
        const added = await Promise.all(files.map(readReceipt))
        // Reviewers that run side by side fold at the same time.
        await withLock(`${file}.lock`, () => {
          const before = existsSync(file) ? readLedger(file) : EMPTY_LEDGER
          writeLedger(file, fold(before, options.plan ?? [], added))
        })
        printVerification(options, await verifyLedger(file))
      },
    )

  dataCommand(receipts, 'verify <ledger>', 'fail unless every planned method is ACHIEVED').action(
    async (given: string, options: JsonOption) => {
      const verification = await verifyLedger(ledgerFile(given))
      printVerification(options, verification)
      if (verification.verdict === 'ACHIEVED') return
      const faults = verification.methods.flatMap(({ method, reasons }) =>
        reasons.map((reason) => `${method}: ${reason}`),
      )
      const why = faults.join('; ') || 'no method is planned'
      throw new Refusal('failed', `The verdict is ${verification.verdict}: ${why}.`)
    },
  )
}
