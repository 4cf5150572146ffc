import { Check, CircleX, Info, X } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { IconButton } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { dismissToast, type Toast, useToasts } from '../state/toasts'
import './toasts.css'

const CONFIRMATION_MS = 4000
const ICONS = { confirmation: Check, notice: Info, error: CircleX }

/** They stay over the middle of the window, so that none covers or uncovers an Allow. */
export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts)
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {toasts.map((toast) => (
        <Item key={toast.id} {...toast} />
      ))}
    </section>
  )
}

function Item({ id, kind, text }: Toast): ReactNode {
  const Icon = ICONS[kind]
  useEffect(() => {
    if (kind !== 'confirmation') return
    const timer = setTimeout(() => dismissToast(id), CONFIRMATION_MS)
    return () => clearTimeout(timer)
  }, [id, kind])
  return (
    <div className="toast" data-kind={kind}>
      <Icon />
      <p>
        <VisibleText text={text} />
      </p>
      <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
    </div>
  )
}
