import { z } from 'zod'

/** Why there is no recording of a moment. */
export const Absence = z.enum(['removed', 'off', 'not-running', 'dropped'])
export type Absence = z.infer<typeof Absence>

export function describeAbsence(absence: Absence, name: string): string {
  switch (absence) {
    case 'removed':
      return `${name} has been removed, and its recordings with it.`
    case 'off':
      return 'Recording was turned off at that time.'
    case 'not-running':
      return `${name} was not running at that time.`
    case 'dropped':
      return 'That time is no longer kept. Raise the size or age limits in the settings to keep more.'
  }
}
