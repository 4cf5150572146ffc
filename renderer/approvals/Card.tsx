import { type ReactNode, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { Approval, Ask, Decision } from '#shared/approval'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { withTilde } from '../peers/paths'
import { peerIn, useFleet, useUserHome } from '../state/fleet'
import { toastError } from '../state/toasts'
import { goTo } from '../state/view'
import { AskContent } from './AskContent'
import { answerText, NO_ANSWER } from './answers'
import { CardFrame } from './CardFrame'
import { focusPanel } from './focus'
import { GuardedButton } from './GuardedButton'
import { QuestionFields } from './QuestionFields'

const WISHES: Record<Exclude<Ask['kind'], 'tool'>, string> = {
  command: 'wants to run a command',
  edit: 'wants to change a file',
  plan: 'proposes a plan',
  question: 'has a question',
  dialog: 'asks in its terminal',
}

export function Card({ approval }: { approval: Approval }): ReactNode {
  const { id, kind, questions, details, note, subagent } = approval
  const name = useFleet((fleet) => peerIn(fleet, approval.peer)?.name ?? approval.peerName)
  const connected = useFleet((fleet) => fleet.connected)
  const folder = withTilde(approval.cwd, useUserHome())
  const denyButton = useRef<HTMLButtonElement>(null)
  const [answers, setAnswers] = useState(() => questions.map(() => NO_ANSWER))
  const [denying, setDenying] = useState(false)
  const [sent, setSent] = useState(false)
  const blocked = sent || !connected

  const decide = (decision: Decision): void => {
    if (blocked) return
    setSent(true)
    focusPanel()
    engine.call('approval.decide', { id, decision, surface: 'window' }).catch((error: unknown) => {
      setSent(false)
      toastError(error)
    })
  }
  const texts = answers.map(answerText)

  return (
    <CardFrame
      testId="card"
      peer={{ id: approval.peer, name }}
      wish={kind === 'tool' ? `wants to use ${visibleText(approval.tool)}` : WISHES[kind]}
      since={approval.askedAt}
    >
      {questions.length === 0 && <AskContent ask={approval} />}
      {questions.map((question, index) => (
        <QuestionFields
          key={question.text}
          question={question}
          answer={answers[index] ?? NO_ANSWER}
          onChange={(answer) => setAnswers(answers.with(index, answer))}
        />
      ))}
      {details.length > 0 && (
        <ul className="card-details mono">
          {details.map((detail) => (
            <li key={detail}>
              <VisibleText text={detail} />
            </li>
          ))}
        </ul>
      )}
      <dl className="card-facts">
        <Fact term="In" text={folder} />
        <Fact term="Subagent" text={subagent} />
        <Fact term="It says" text={note} />
      </dl>
      {denying ? (
        <DenyForm
          blocked={blocked}
          onDeny={(reason) => decide({ verdict: 'deny', ...(reason && { reason }) })}
          onCancel={() => {
            flushSync(() => setDenying(false))
            denyButton.current?.focus()
          }}
        />
      ) : (
        <div className="card-buttons">
          <GuardedButton
            blocked={blocked || texts.includes('')}
            onPress={() =>
              decide({ verdict: 'allow', ...(texts.length > 0 && { answers: texts }) })
            }
          >
            {kind === 'question' ? 'Answer' : 'Allow'}
          </GuardedButton>
          <Button
            ref={denyButton}
            disabled={blocked}
            onClick={(event) => event.detail <= 1 && setDenying(true)}
          >
            Deny…
          </Button>
          <span className="spacer" />
          <Button tone="ghost" onClick={(event) => event.detail <= 1 && goTo(approval.peer)}>
            Go to pane
          </Button>
        </div>
      )}
    </CardFrame>
  )
}

function Fact({ term, text }: { term: string; text: string | null }): ReactNode {
  if (!text) return null
  return (
    <>
      <dt>{term}</dt>
      <dd>
        <VisibleText text={text} />
      </dd>
    </>
  )
}

interface DenyFormProps {
  blocked: boolean
  onDeny(reason: string): void
  onCancel(): void
}

function DenyForm({ blocked, onDeny, onCancel }: DenyFormProps): ReactNode {
  const [reason, setReason] = useState('')
  return (
    <form
      className="card-deny"
      onSubmit={(event) => {
        event.preventDefault()
        onDeny(reason.trim())
      }}
      onKeyDown={(event) => {
        if (event.key === 'Escape' && !event.nativeEvent.isComposing) onCancel()
      }}
    >
      <input
        // biome-ignore lint/a11y/noAutofocus: the owner has just asked for this field
        autoFocus
        className="input"
        aria-label="Reason"
        placeholder="Tell it why, or what to do instead (optional)"
        maxLength={10_000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      <div className="card-buttons">
        <Button type="submit" tone="danger" disabled={blocked}>
          Deny
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </form>
  )
}
