import type { ReactNode } from 'react'
import type { ReviewSetup } from '#shared/peer'
import { SelectField, TextAreaField, TextField } from '../controls/Field'
import { useQuery } from '../state/query'

export interface Order {
  /** Null until it is typed in. */
  goal: string | null
  base: string
  effort: ReviewSetup['effort']
  /** A family against the peer's own, or `=` and a reviewer's name. */
  who: ReviewSetup['family'] | `=${string}`
}

const EFFORTS = [
  { value: 'normal', label: 'Normal' },
  { value: 'deep', label: 'Deep' },
] as const

interface OrderFieldsProps {
  order: Order
  usualGoal: string
  change(changes: Partial<Order>): void
}

export function OrderFields({ order, usualGoal, change }: OrderFieldsProps): ReactNode {
  const { value: list } = useQuery('reviewers', (client) => client.call('reviewer.list', {}))
  const reviewers: { value: Order['who']; label: string }[] = [
    { value: 'other', label: 'The other family' },
    { value: 'same', label: 'Its own family' },
    ...(list?.reviewers ?? []).map(({ name, family }) => ({
      value: `=${name}` as const,
      label: `${name} (${family})`,
    })),
  ]
  return (
    <>
      <TextAreaField
        data-autofocus
        label="Goal"
        hint="What the change is meant to do. The reviewer gets this and the diff, and may read the repository."
        value={order.goal ?? usualGoal}
        onChange={(goal) => change({ goal })}
      />
      <div className="field-row">
        <SelectField
          label="Reviewer"
          options={reviewers}
          value={order.who}
          onChange={(who) => change({ who })}
        />
        <SelectField
          label="Effort"
          options={EFFORTS}
          value={order.effort}
          onChange={(effort) => change({ effort })}
        />
      </div>
      <TextField
        mono
        label="Compare with"
        placeholder="Where its branch began"
        hint="A branch or a commit, such as HEAD~3."
        value={order.base}
        onChange={(base) => change({ base })}
      />
      {list?.problems.map((problem) => (
        <p key={problem} className="field-problem">
          {problem}
        </p>
      ))}
    </>
  )
}
