import { ChevronLeft, Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import { go, type Place } from './state'

interface ScreenProps {
  title: ReactNode
  back?: Place
  /** At the far end of the heading. */
  aside?: ReactNode
  /** Stays below what scrolls. */
  footer?: ReactNode
  children: ReactNode
}

export function Screen({ title, back, aside, footer, children }: ScreenProps): ReactNode {
  return (
    <main className="phone-screen">
      <header className="phone-header">
        {back && (
          <button type="button" className="icon-button" aria-label="Back" onClick={() => go(back)}>
            <ChevronLeft />
          </button>
        )}
        <h1 className="spacer truncate">{title}</h1>
        {aside}
      </header>
      <div className="phone-body">{children}</div>
      {footer && <footer className="phone-footer">{footer}</footer>}
    </main>
  )
}

export function NotGranted({ what }: { what: string }): ReactNode {
  return (
    <div className="phone-empty">
      <Lock />
      <p>This device may not {what}.</p>
      <p className="field-hint">Grant that in the window, under Settings, Routers.</p>
    </div>
  )
}
