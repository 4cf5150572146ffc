import type { Runtime } from '#shared/runtime'
import type { Draft, Problems } from './draft'

/** What each group of fields is given. */
export interface Form {
  draft: Draft
  runtime: Runtime
  problems: Problems
  change(changes: Partial<Draft>): void
}

type TextKey = { [K in keyof Draft]: string extends Draft[K] ? K : never }[Exclude<
  keyof Draft,
  'failover'
>]

/** The props that tie a text field to a key of the draft. */
export function bind(
  { draft, problems, change }: Form,
  key: TextKey,
): { value: string; problem: string | undefined; onChange(value: string): void } {
  return {
    value: draft[key],
    problem: problems[key],
    onChange: (value) => change({ [key]: value }),
  }
}
