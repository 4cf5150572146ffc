import { type BudgetUse, budgetUse } from '#shared/budget'
import { MUSTER, OWNER } from '#shared/peer'
import type { Core } from '../core'
import type { FleetUsage } from '../history/start'
import type { PostOffice } from '../mail/post-office'

const WARNINGS: Record<BudgetUse['level'], (figures: string) => string | null> = {
  fine: () => null,
  nearly: (figures) => `Today's budget is nearly spent: ${figures}.`,
  spent: (figures) =>
    `Today's budget is spent: ${figures}. Mail between peers waits until tomorrow, or until you raise it.`,
}

/** Tells clients the day's total, warns as it nears the budget, and then holds mail between peers. */
export function keepBudget(
  { hub, settings, notices }: Core,
  { usage, post }: { usage: FleetUsage; post: PostOffice },
): void {
  let level: BudgetUse['level'] = 'fine'
  const review = (): void => {
    const use = budgetUse(usage.today(), settings.current)
    const before = level
    level = use?.level ?? 'fine'
    if (level === before) return
    const warning = use && before !== 'spent' && WARNINGS[level](use.figures)
    if (warning) notices.add(warning)
    post.reconsider()
  }

  post.addHold(({ sender, recipient }) => {
    const betweenPeers = sender !== OWNER && sender !== MUSTER && recipient !== OWNER
    return level === 'spent' && betweenPeers ? "today's budget is spent" : null
  })
  hub.handle('usage.today', () => usage.today())
  usage.on('changed', () => {
    hub.broadcast('usage.changed', usage.today())
    review()
  })
  settings.on('changed', review)
  review()
}
