import { mkdirSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { z } from 'zod'
import { INPUT_FILE, Job, SEED_FILE, type Verdict } from './contract'
import { Dice } from './dice'
import { PLANTED } from './planted'
import { rewrite } from './target'
import { TARGETS } from './targets'
import { startWatchdog } from './watchdog'

/** One seed in this many has a large input. */
const LARGE_EVERY = 8
/** Collecting garbage is slow, so a leak is looked for once in this many cases, and at the end. */
const WEIGH_EVERY = 500
const DETAIL_CHARS = 3000

const job = Job.parse(JSON.parse(process.argv[2] ?? ''))

function finish(verdict: z.infer<typeof Verdict>): never {
  writeSync(1, JSON.stringify(verdict))
  process.exit()
}

function fail(error: unknown): never {
  const { message, stack = '' } = error instanceof Error ? error : new Error(String(error))
  const trace = stack.split('\n').filter((line) => line.startsWith('    at '))
  finish({
    kind: 'property',
    detail: [message.slice(0, DETAIL_CHARS), ...trace.slice(0, 6)].join('\n'),
  })
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

/** Twice, since buffers are freed only after the collection that finds them dead. */
function retained(): number {
  globalThis.gc?.()
  globalThis.gc?.()
  // Electron counts buffers only among what is external.
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
}

async function runCases(): Promise<never> {
  const target = PLANTED[job.target] ?? (await TARGETS[job.target]?.load())
  if (!target) throw new Error(`There is no target ${job.target}.`)
  const own = join(job.dir, 'own')
  mkdirSync(own)
  const beginCase = startWatchdog(job)
  const until = performance.now() + job.seconds * 1000
  let slowest = { seed: job.seed, cpuMs: 0 }
  let baseline: number | undefined
  for (let cases = 1; ; cases++) {
    const seed = job.onlyLarge
      ? (Math.ceil(job.seed / LARGE_EVERY) + cases - 1) * LARGE_EVERY
      : job.seed + cases - 1
    const dice = new Dice(seed)
    beginCase()
    rewrite(join(job.dir, SEED_FILE), String(seed))
    const input = Buffer.from(target.generate(dice, seed % LARGE_EVERY === 0))
    rewrite(join(job.dir, INPUT_FILE), input)
    const before = cpuMs()
    await target.check(input, dice, own)
    const spent = Math.round(cpuMs() - before)
    if (spent > slowest.cpuMs) slowest = { seed, cpuMs: spent }
    await nextTurn()
    baseline ??= retained()
    const last = cases >= job.cases || performance.now() > until
    const growth = last || cases % WEIGH_EVERY === 0 ? retained() - baseline : 0
    if (growth > job.retainedBytes)
      finish({ kind: 'leak', detail: `It kept ${growth >> 20} MB over ${cases} cases.` })
    if (last) finish({ cases, slowest })
  }
}

// What a parser throws outside its caller's reach would end the engine.
process.on('uncaughtException', fail)
runCases().catch(fail)
