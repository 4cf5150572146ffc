import { CornerUpLeft, FoldVertical, Paperclip } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { isOwed, type Message } from '#shared/message'
import { lastSegments } from '#shared/paths'
import { OWNER } from '#shared/peer'
import { excerpt, visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { copy } from '../controls/copy'
import { momentOf, whenOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'
import { toastError } from '../state/toasts'
import { Body } from './Body'
import { Copies } from './Copies'
import { nameFor } from './conversations'
import { Mark } from './Mark'
import { useMail } from './store'
import { CONTROLS, describeOwing, excusingGone, statusOf } from './wording'

const QUOTE_LENGTH = 80

interface MessageCardProps {
  message: Message
  /** The message to which this is the result, if that is loaded. */
  question: Message | undefined
  /** Whether its sender is the side that is drawn on the right. */
  right: boolean
  /** Null where the sender cannot be written to. */
  onAnswer: ((message: Message) => void) | null
}

export const MessageCard = memo(function MessageCard(props: MessageCardProps): ReactNode {
  const { message, question, right, onAnswer } = props
  const { sender, from, topic, sentAt, control, body, answers, attachments } = message
  return (
    <article className="message" data-testid="message" data-right={right || undefined}>
      <header>
        <strong>{nameFor(sender, from)}</strong>
        {topic && (
          <span className="truncate" title={visibleText(topic)}>
            <VisibleText text={topic} />
          </span>
        )}
        <time title={momentOf(sentAt)}>{whenOf(sentAt, Date.now())}</time>
      </header>
      {answers && (
        <p className="message-aside">
          <CornerUpLeft />
          <span className="truncate">
            Result of{' '}
            {question ? (
              <VisibleText text={`“${excerpt(question.body, QUOTE_LENGTH)}”`} />
            ) : (
              'an earlier message'
            )}
          </span>
        </p>
      )}
      {control ? (
        <p className="message-aside">
          <FoldVertical />
          {CONTROLS[control]}
        </p>
      ) : (
        <Body text={body} />
      )}
      {attachments.length > 0 && (
        <div className="letter-chips">
          {attachments.map((path) => (
            <Attachment key={path} path={path} />
          ))}
        </div>
      )}
      <Progress message={message} onAnswer={onAnswer} />
      <Copies batch={message.batch} />
    </article>
  )
})

function Attachment({ path }: { path: string }): ReactNode {
  return (
    <button
      type="button"
      className="chip"
      title={`Copy the path ${visibleText(path)}`}
      onClick={() => copy('The path of the attachment', path)}
    >
      <Paperclip />
      <span className="truncate">
        <VisibleText text={lastSegments(path, 1)} />
      </span>
    </button>
  )
}

function Progress({
  message,
  onAnswer,
}: Pick<MessageCardProps, 'message' | 'onAnswer'>): ReactNode {
  const { id, status, reason, recipient, answeredBy } = message
  const { state, words } = statusOf(message)
  const owed = useMail(({ parties }) => isOwed(excusingGone(message, parties)))
  const act = (command: 'mail.retry' | 'mail.cancel') => (): void => {
    engine.call(command, { id }).catch(toastError)
  }
  return (
    <footer>
      <span data-testid="status">
        <Mark state={state}>{words}</Mark>
      </span>
      {reason && (state === 'queued' || state === 'failed') && (
        <span className="message-reason">
          <VisibleText text={reason} />
        </span>
      )}
      {owed && <Mark state="owed">{describeOwing([message])}</Mark>}
      {answeredBy && <Mark state="delivered">answered</Mark>}
      <span className="message-actions">
        {state === 'queued' && <Button onClick={act('mail.cancel')}>Cancel</Button>}
        {status === 'failed' && <Button onClick={act('mail.retry')}>Retry</Button>}
        {owed && recipient === OWNER && onAnswer && (
          <Button onClick={() => onAnswer(message)}>Answer</Button>
        )}
      </span>
    </footer>
  )
}
