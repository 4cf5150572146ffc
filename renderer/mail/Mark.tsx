import {
  Check,
  CircleX,
  Clock,
  Hourglass,
  type LucideIcon,
  Mail,
  OctagonPause,
  Send,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Message } from '#shared/message'
import type { Flag } from './conversations'

type State = Flag | Message['status']

export const ICONS: Record<State, LucideIcon> = {
  held: OctagonPause,
  unread: Mail,
  failed: CircleX,
  waiting: Clock,
  queued: Clock,
  delivering: Send,
  delivered: Check,
  owed: Hourglass,
}

/** A state of mail, as a shape and in words. */
export function Mark({ state, children }: { state: State; children?: ReactNode }): ReactNode {
  const Icon = ICONS[state]
  return (
    <span className="mail-mark" data-mail={state}>
      <Icon />
      {children ?? state}
    </span>
  )
}
