import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { clock } from '#shared/time/clock'
import { Jump } from '#shared/time/jumps'
import { causeOf } from './files/text'
import type { Home } from './home'

/** Watches the clock, and leaves its jumps to the next engine, whose waits go on from stored times. */
export function keepJumps(home: Home): () => void {
  const path = home.runFile('jumps.json')
  const stopWatching = clock.watch(read(path))
  const stopListening = clock.onJump(() => {
    try {
      writeFileSync(`${path}.new`, JSON.stringify(clock.jumps))
      renameSync(`${path}.new`, path)
    } catch (error) {
      console.error(`Cannot note a jump of the clock in ${path}: ${causeOf(error)}`)
    }
  })
  return () => {
    stopListening()
    stopWatching()
  }
}

function read(path: string): Jump[] {
  try {
    return Jump.array().parse(JSON.parse(readFileSync(path, 'utf8')))
  } catch {
    // Without them, waits from before this engine go by the wall clock.
    return []
  }
}
