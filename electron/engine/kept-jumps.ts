import { renameSync, writeFileSync } from 'node:fs'
import { clock } from '#shared/time/clock'
import { Jump } from '#shared/time/jumps'
import { readExpendable } from './files/record-file'
import { causeOf } from './files/text'
import type { Home } from './home'

/** Watches the clock, and leaves its jumps to the next engine, whose waits go on from stored times. */
export function keepJumps(home: Home): () => void {
  const path = home.runFile('jumps.json')
  // Without the file, waits from before this engine go by the wall clock.
  const stopWatching = clock.watch(readExpendable(path, Jump.array()) ?? [])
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
