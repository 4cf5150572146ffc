import { SquareTerminal } from 'lucide-react'
import { type ReactNode, use, useEffect, useEffectEvent, useRef, useState } from 'react'
import { type Approval, type Ask, type Decision, wishOf } from '#shared/approval'
import { describeOutcome } from '#shared/audit'
import { withTilde } from '#shared/paths'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { IconButton } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { AlwaysButton } from '../rules/AlwaysButton'
import { peerIn, useFleet, useUserHome } from '../state/fleet'
import { toast, toastError } from '../state/toasts'
import { goTo } from '../state/view'
import { AskContent } from './AskContent'
import { answerText, NO_ANSWER } from './answers'
import { CardFrame, type Selectable } from './CardFrame'
import { Countdown, Risks, WhyAsked } from './Cautions'
import { keyed } from './card-keys'
import { restFocus } from './focus'
import { GuardedButton } from './GuardedButton'
import { CardPlace } from './place'
import { QuestionFields } from './QuestionFields'
import { DENY, type DenyWords, Verdict } from './Verdict'

const ALLOW: Partial<Record<Ask['kind'], string>> = { plan: 'Approve', question: 'Answer' }

const SEND_BACK: DenyWords = {
  verb: 'Send back',
  field: 'Feedback',
  hint: 'What should change in the plan?',
}

interface CardProps {
  approval: Approval
  selectable?: Selectable
  /** Changes with the bar that floats over the cards, which may then uncover a button. */
  scene: string
}

export function Card({ approval, selectable, scene }: CardProps): ReactNode {
  const { id, kind, questions, deadline } = approval
  const name = useFleet((fleet) => peerIn(fleet, approval.peer)?.name ?? approval.peerName)
  const connected = useFleet((fleet) => fleet.connected)
  const offline = useFleet((fleet) => peerIn(fleet, approval.peer)?.stale ?? false)
  const element = useRef<HTMLElement>(null)
  const [answers, setAnswers] = useState(() => questions.map(() => NO_ANSWER))
  const [denying, setDenying] = useState(false)
  const [sent, setSent] = useState(false)
  const place = use(CardPlace)
  const blocked = sent || !connected || offline
  const texts = answers.map(answerText)
  useLateNotice(id, !sent && (denying || texts.some(Boolean)))

  const decide = (decision: Decision): void => {
    if (blocked) return
    setSent(true)
    restFocus(element.current)
    engine.call('approval.decide', { id, decision, surface: 'window' }).catch((error: unknown) => {
      setSent(false)
      toastError(error)
    })
  }
  const { title: goKeys, ...goKey } = keyed('goToPane')
  const goToPane = (
    <IconButton
      {...goKey}
      icon={SquareTerminal}
      label="Go to pane"
      shortcut={goKeys}
      onClick={(event) => event.detail <= 1 && (place.goToPane ?? goTo)(approval.peer)}
    />
  )

  return (
    <CardFrame
      ref={element}
      testId="card"
      request={id}
      peer={{ id: approval.peer, name }}
      wish={wishOf(approval)}
      since={approval.askedAt}
      selectable={selectable}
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
      <Risks risks={approval.risks} />
      <Circumstances ask={approval} />
      <WhyAsked ask={approval} />
      {offline && <p className="field-hint">Its host is offline. Answer once it is back.</p>}
      {deadline && <Countdown {...deadline} />}
      {!place.mayDecide ? (
        <div className="card-buttons">
          <p className="field-hint spacer">This device may not approve.</p>
          {goToPane}
        </div>
      ) : kind === 'dialog' ? (
        <>
          <div className="card-options">
            {approval.options.map((option) => (
              <GuardedButton
                key={option}
                tone="plain"
                blocked={blocked}
                scene={scene}
                onPress={() => decide({ verdict: 'choose', option })}
              >
                <VisibleText text={option} />
              </GuardedButton>
            ))}
          </div>
          <div className="card-buttons">
            {/* Cancelling some dialogs ends the agent. */}
            <GuardedButton
              tone="plain"
              {...keyed('deny')}
              blocked={blocked}
              scene={scene}
              onPress={() => decide({ verdict: 'deny' })}
            >
              Cancel
            </GuardedButton>
            <span className="spacer" />
            {goToPane}
          </div>
        </>
      ) : (
        <Verdict
          allow={
            <GuardedButton
              {...keyed('allow')}
              blocked={blocked || texts.includes('')}
              scene={scene}
              onPress={() =>
                decide({ verdict: 'allow', ...(texts.length > 0 && { answers: texts }) })
              }
            >
              {ALLOW[kind] ?? 'Allow'}
            </GuardedButton>
          }
          words={kind === 'plan' ? SEND_BACK : DENY}
          blocked={blocked}
          onDeny={decide}
          onDenying={setDenying}
        >
          {place.offersRules && approval.handling === 'usual' && !offline && (
            <AlwaysButton approval={approval} />
          )}
          {goToPane}
        </Verdict>
      )}
    </CardFrame>
  )
}

/** Says why a card went away while the owner was writing an answer on it. */
function useLateNotice(id: string, answering: boolean): void {
  const onGone = useEffectEvent(() => {
    const ended = useFleet.getState().decided.find((approval) => approval.id === id)
    if (!answering || !ended?.outcome) return
    const fate = visibleText(describeOutcome(ended.outcome))
    toast('notice', `Too late: the request from ${ended.peerName} was already ${fate}.`)
  })
  useEffect(() => () => onGone(), [])
}

function Circumstances({ ask }: { ask: Ask }): ReactNode {
  const folder = withTilde(ask.cwd, useUserHome())
  return (
    <>
      {ask.details.length > 0 && (
        <ul className="card-details">
          {ask.details.map((detail) => (
            <li key={detail} className="code">
              <VisibleText text={detail} />
            </li>
          ))}
        </ul>
      )}
      <dl className="card-facts">
        <Fact term="Subagent" text={ask.subagent} />
        <Fact term="In" text={folder} />
        <Fact term="It says" text={ask.note} />
      </dl>
    </>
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
