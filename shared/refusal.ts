import { z } from 'zod'

export const RefusalCode = z.enum([
  'invalid',
  'forbidden',
  'not-found',
  'conflict',
  /** The peer runs, but waits at a dialog that only the owner may answer. */
  'needs-you',
  'failed',
  'no-engine',
])
export type RefusalCode = z.infer<typeof RefusalCode>

/** An error meant for the user: its message is one line that gives the cause and the remedy. */
export class Refusal extends Error {
  readonly code: RefusalCode

  constructor(code: RefusalCode, message: string) {
    super(message)
    this.code = code
  }
}

export function isRefusal(error: unknown, code: RefusalCode): boolean {
  return error instanceof Refusal && error.code === code
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Such as `ENOENT`. Empty for an error that has none. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}

/** The first thing wrong with a value, as `field: problem`. */
export function describeIssue(error: z.ZodError): string {
  const [issue] = error.issues
  if (!issue) return error.message
  return issue.path.length > 0 ? `${issue.path.join('.')}: ${issue.message}` : issue.message
}

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value)
  if (!parsed.success) throw new Refusal('invalid', describeIssue(parsed.error))
  return parsed.data
}
