import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { parseJson } from '#shared/json'
import { type Fault, INPUT_FILE, type Job, SEED_FILE, Verdict } from './contract'

/** Many times what the slowest case takes, and far below what quadratic work does. */
const CAPS = {
  caseCpuMs: 5000,
  caseWallMs: 120_000,
  memoryBytes: 1024 * 2 ** 20,
  retainedBytes: 48 * 2 ** 20,
}
/** Under the cap on all memory, so that V8 collects garbage before that is reached. */
const HEAP_MB = 512
const STDERR_CHARS = 2000

interface Options extends Partial<Omit<Job, 'target' | 'dir'>> {
  /** The bundle of `child.ts`. */
  child: string
  /** Where an input that fails is kept. */
  findings: string
}

type Outcome =
  | { cases: number; slowest: { seed: number; cpuMs: number } }
  | (Fault & { seed: number; saved: string | null })

/** Runs a target in a process of its own until its first fault. */
export async function fuzz(target: string, options: Options): Promise<Outcome> {
  const { child, findings, ...wishes } = options
  const dir = mkdtempSync(join(tmpdir(), 'muster-fuzz-'))
  const job: Job = {
    ...CAPS,
    seed: 1,
    onlyLarge: false,
    cases: 200,
    seconds: 86_400,
    ...wishes,
    target,
    dir,
  }
  try {
    const flags = ['--expose-gc', `--max-old-space-size=${HEAP_MB}`, '--no-warnings']
    const running = spawn(process.execPath, [...flags, child, JSON.stringify(job)], {
      env: { ELECTRON_RUN_AS_NODE: '1', HOME: dir, TMPDIR: dir },
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    let errors = ''
    running.stderr.on('data', (chunk) => {
      errors = (errors + chunk).slice(-STDERR_CHARS)
    })
    const [said, [code, signal]] = await Promise.all([text(running.stdout), once(running, 'close')])
    const verdict = Verdict.safeParse(parseJson(said)).data ?? {
      kind: 'crash' as const,
      detail: `It ended with ${signal ?? code}. ${errors}`,
    }
    if ('cases' in verdict) return verdict
    if (!existsSync(join(dir, INPUT_FILE))) return { ...verdict, seed: job.seed, saved: null }
    const seed = Number(readFileSync(join(dir, SEED_FILE), 'utf8'))
    const saved = join(findings, `${target}-${seed}.input`)
    mkdirSync(findings, { recursive: true })
    copyFileSync(join(dir, INPUT_FILE), saved)
    return { ...verdict, seed, saved }
  } finally {
    rmSync(dir, { recursive: true, force: true })
  }
}

export function describeOutcome(target: string, outcome: Outcome): string {
  if ('cases' in outcome) {
    const { seed, cpuMs } = outcome.slowest
    return `${target}: ${outcome.cases} cases passed. The slowest was ${seed}, with ${cpuMs} ms of CPU.`
  }
  const { kind, seed, detail, saved } = outcome
  return [
    `${target}: FAILED (${kind}) at seed ${seed}. ${detail}`,
    ...(saved ? [`Its input is in ${saved}`] : []),
    // A leak is the sum of all the cases before it.
    ...(kind === 'leak' ? [] : [`Repeat it: npm run fuzz -- ${target} --seed ${seed} --cases 1`]),
  ].join('\n')
}
