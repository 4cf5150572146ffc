import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Card } from '#shared/desk/pages'
import type { Params } from '#shared/protocol/commands'
import { messageOf } from '#shared/refusal'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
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

type Question = Params<'desk.advise'>

/** Buttons that ask the advisor, and its latest answer. */
export function Advisor({
  questions,
  children,
}: {
  questions: Record<string, Question | null>
  children?: ReactNode
}): ReactNode {
  const [words, setWords] = useState('')
  const ask = (question: Question): void => {
    setWords('Asking…')
    engine.call('desk.advise', question).then(
      ({ answer, reason }) => setWords([answer ?? 'No advice.', reason].flat().join('\n')),
      (error: unknown) => setWords(messageOf(error)),
    )
  }
  return (
    <Part title="Advisor">
      <div className="desk-actions">
        {children}
        {Object.entries(questions).map(([label, question]) => (
          <Button key={label} disabled={!question} onClick={() => question && ask(question)}>
            {label}
          </Button>
        ))}
      </div>
      {words && <Words text={words} />}
    </Part>
  )
}
