export const SUMMARY_LENGTH = 120

/** A card's details: one line for each field that is not switched off. */
export function fieldLines(fields: Record<string, unknown>): string[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== false)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
}
