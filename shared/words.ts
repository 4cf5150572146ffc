import { z } from 'zod'

export const Name = z
  .string()
  .regex(
    /^[a-z][a-z0-9-]{0,31}$/,
    'use up to 32 lowercase letters, digits and hyphens, starting with a letter',
  )

/** Text that can be an argument or a variable of a process. */
export const word = (max: number): z.ZodString =>
  z
    .string()
    .max(max, `longer than ${max} characters`)
    .refine((text) => !text.includes('\0'), 'holds a NUL character')

/** The same, with more in it than white space. */
export const filled = (max: number): z.ZodString => word(max).regex(/\S/, 'must not be empty')

/** A value that follows a flag, and so must not read as a flag itself. */
export const FlagValue = word(200).regex(
  /^[^-\s]/,
  'must not be empty or start with "-" or a space',
)

export const AbsolutePath = word(4096).startsWith('/', 'give an absolute path')
