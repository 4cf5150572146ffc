import { CircleX, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface NoticeProps {
  /** Without one, it is an error. */
  icon?: LucideIcon
  action?: ReactNode
  children: ReactNode
}

export function Notice({ icon, action, children }: NoticeProps): ReactNode {
  const Icon = icon ?? CircleX
  return (
    <div className="prompt-notice" role={icon ? 'note' : 'alert'}>
      <Icon />
      <p className="spacer">{children}</p>
      {action}
    </div>
  )
}
