import { Worker } from 'node:worker_threads'

/** A third of the share of a keystroke's threads. With less, a busy machine would starve a search. */
const NICENESS = 5
/** These threads make garbage fast and keep little, and V8 would give that up to 48 MB. */
const YOUNG_GENERATION_MB = 4

// Only on Linux is a priority the calling thread's own. Elsewhere it is the whole process's.
const GIVE_WAY = `'use strict';
if (process.platform === 'linux') {
  const { getPriority, setPriority } = process.getBuiltinModule('node:os')
  try {
    setPriority(Math.min(getPriority() + ${NICENESS}, 19))
  } catch {
    // A sandbox may forbid it, and the work is the same.
  }
}
`

/** Runs CommonJS source on a thread that gives way to the one that carries keystrokes. */
export function startBackgroundThread(source: string, workerData: string): Worker {
  return new Worker(GIVE_WAY + source, {
    ...{ eval: true, workerData, execArgv: ['--no-warnings'] },
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  })
}
