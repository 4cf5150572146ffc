import { ArrowLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Card } from '#shared/desk/pages'
import { IconButton } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { show } from './store'
import { STATES } from './wording'

interface PageFrameProps {
  label: string
  title: string
  error: string | undefined
  actions?: ReactNode
  children: ReactNode
}

export function PageFrame({ label, title, error, actions, children }: PageFrameProps): ReactNode {
  return (
    <section className="desk-page" aria-label={label}>
      <header className="view-header">
        <IconButton
          icon={ArrowLeft}
          label="Back to the board"
          onClick={() => show({ type: 'board' })}
        />
        <h2 className="truncate spacer">
          <VisibleText text={title} />
        </h2>
        {actions}
      </header>
      <div className="desk-sheet">
        <p className="field-problem">{error}</p>
        {children}
      </div>
    </section>
  )
}

export function Part({
  title,
  action,
  children,
}: {
  title: string
  action?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section className="desk-part" aria-label={title}>
      <header>
        <h3 className="spacer">{title}</h3>
        {action}
      </header>
      {children}
    </section>
  )
}

export function Words({ text }: { text: string }): ReactNode {
  return (
    <p className="desk-words">
      <VisibleText text={text.trim()} />
    </p>
  )
}

/** Tasks by their refs. One that the Desk lacks is shown as missing. */
export function TaskLinks({ refs, cards }: { refs: string[]; cards: Card[] }): ReactNode {
  return refs.map((ref) => {
    const card = cards.find((one) => one.ref === ref)
    return (
      <button
        key={ref}
        type="button"
        className="desk-row"
        onClick={() => show({ type: 'task', ref })}
      >
        <span className="truncate spacer">{card?.title ?? ref}</span>
        <span className="desk-standing">{card ? STATES[card.state] : 'missing'}</span>
      </button>
    )
  })
}
