import { Check, Hourglass, type LucideIcon, Minus, TimerOff, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Outcome } from '#shared/approval'
import { type Ending, endingOf } from '#shared/audit'
import './ending-mark.css'

export const ENDINGS: Record<Ending, { icon: LucideIcon; word: string }> = {
  waiting: { icon: Hourglass, word: 'waiting' },
  allowed: { icon: Check, word: 'allowed' },
  denied: { icon: X, word: 'denied' },
  chosen: { icon: Check, word: 'answered' },
  withdrawn: { icon: Minus, word: 'withdrawn' },
  expired: { icon: TimerOff, word: 'expired' },
}

export function EndingMark({ outcome }: { outcome: Outcome | null }): ReactNode {
  const ending = endingOf(outcome)
  const { icon: Icon, word } = ENDINGS[ending]
  return (
    <span className="ending-mark" data-ending={ending}>
      <Icon />
      {word}
    </span>
  )
}
