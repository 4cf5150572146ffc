export const SUMMARY_LENGTH = 120

/** A card's details: one line for each field that is not switched off. */
export function fieldLines(fields: Record<string, unknown>): string[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== false)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
}

/** What the model is told of a denial. */
export function denial(reason: string | undefined): string {
  return reason?.trim() ? `The owner denied this: ${reason}` : 'The owner denied this.'
}
