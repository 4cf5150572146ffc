import { Check, CircleX, Info, X } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { IconButton } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { dismissToast, type Toast, useToasts } from '../state/toasts'
import './toasts.css'

const CONFIRMATION_MS = 4000
const ICONS = { confirmation: Check, notice: Info, error: CircleX }

interface Lifetime {
  /** With this, notices and errors leave by themselves too. */
  lifeMs?: number
}

/** They stay over the middle of the window, so that none covers or uncovers an Allow. */
export function Toasts({ lifeMs }: Lifetime): ReactNode {
  const toasts = useToasts((state) => state.toasts)
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {toasts.map((toast) => (
        <Item key={toast.id} {...toast} lifeMs={lifeMs} />
      ))}
    </section>
  )
}

function Item({ id, kind, text, lifeMs }: Toast & Lifetime): ReactNode {
  const Icon = ICONS[kind]
  useEffect(() => {
    const ms = kind === 'confirmation' ? CONFIRMATION_MS : lifeMs
    if (ms === undefined) return
    const timer = setTimeout(() => dismissToast(id), ms)
    return () => clearTimeout(timer)
  }, [id, kind, lifeMs])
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
