/** What the model is told of a denial. */
export function denial(reason: string | undefined): string {
  return reason?.trim() ? `The owner denied this: ${reason}` : 'The owner denied this.'
}
