import type { Settings } from './settings'
import { describeCost, describeTokens, type Spent, totalTokens } from './usage'

const WARNING_SHARE = 0.8

export interface BudgetUse {
  level: 'fine' | 'nearly' | 'spent'
  share: number
  /** Such as `$8.10 of $10.00`. */
  figures: string
}

/** How far the day's use has got into the tighter of the two budgets. Null if none is set. */
export function budgetUse(
  today: Spent,
  { budgetTokens, budgetDollars }: Pick<Settings, 'budgetTokens' | 'budgetDollars'>,
): BudgetUse | null {
  const [tokens, cost] = [totalTokens(today), today.cost ?? 0]
  const [tightest] = [
    budgetTokens > 0 && {
      share: tokens / budgetTokens,
      figures: `${describeTokens(tokens)} of ${describeTokens(budgetTokens)} tokens`,
    },
    budgetDollars > 0 && {
      share: cost / budgetDollars,
      figures: `${describeCost(cost)} of ${describeCost(budgetDollars)}`,
    },
  ]
    .filter((use) => use !== false)
    .sort((a, b) => b.share - a.share)
  if (!tightest) return null
  const { share } = tightest
  return { ...tightest, level: share >= 1 ? 'spent' : share >= WARNING_SHARE ? 'nearly' : 'fine' }
}
