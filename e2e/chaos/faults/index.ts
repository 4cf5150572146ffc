import type { Fault } from '../fault'
import { clockFaults } from './clock'
import { diskFaults } from './disk'
import { engineFaults } from './engine'
import { peerFaults } from './peers'
import { windowFaults } from './window'

/** A seed's schedule depends on this order. */
export const FAULTS: Fault[] = [
  ...engineFaults,
  ...peerFaults,
  ...clockFaults,
  ...windowFaults,
  ...diskFaults,
]

/** Those that this machine can have. It is told of the rest. */
export function available(faults: Fault[], tell: (line: string) => void): Fault[] {
  return faults.filter(({ kind, unavailable }) => {
    const why = unavailable?.()
    if (why) tell(`The fault ${kind} is left out: ${why}`)
    return !why
  })
}
