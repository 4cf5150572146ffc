import { setEnvironmentData, Worker } from 'node:worker_threads'

/** A third of the share of a keystroke's threads. With less, a busy machine would starve a search. */
const NICENESS = 5
/** Long enough for a key to reach its program, and for the echo to be painted. */
const ECHO_MS = 12
/** These threads make garbage fast and keep little, and V8 would give that up to 48 MB. */
const YOUNG_GENERATION_MB = 4

/** How many keys the owner has typed, in memory that the threads share. */
const keys = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT))

// Only on Linux is a priority the calling thread's own. Elsewhere it is the whole process's.
// Keys that come during a pause earn no other, so a stream of them cannot stop the work.
const PRELUDE = `'use strict';
if (process.platform === 'linux') {
  const { getPriority, setPriority } = process.getBuiltinModule('node:os')
  try {
    setPriority(Math.min(getPriority() + ${NICENESS}, 19))
  } catch {
    // A sandbox may forbid it, and the work is the same.
  }
}
globalThis.giveWay = (() => {
  const keys = process.getBuiltinModule('node:worker_threads').getEnvironmentData('keys')
  const never = new Int32Array(new SharedArrayBuffer(4))
  let seen = Atomics.load(keys, 0)
  return () => {
    if (Atomics.load(keys, 0) === seen) return false
    Atomics.wait(never, 0, 0, ${ECHO_MS})
    seen = Atomics.load(keys, 0)
    return true
  }
})();
`

/** Has the threads leave the cores to a key that is on its way. */
export function announceKey(): void {
  Atomics.add(keys, 0, 1)
}

/**
 * Runs CommonJS source on a thread that gives way to the one that carries keystrokes. A low priority
 * still holds a core, so long work calls `giveWay()` as it goes, which pauses after a key.
 */
export function startBackgroundThread(source: string, workerData: string): Worker {
  setEnvironmentData('keys', keys)
  return new Worker(PRELUDE + source, {
    eval: true,
    workerData,
    execArgv: ['--no-warnings'],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  })
}
