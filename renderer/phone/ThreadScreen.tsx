import { Paperclip } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { isOwed, type Message } from '#shared/message'
import { lastSegments } from '#shared/paths'
import { OWNER } from '#shared/peer'
import { isUnread } from '#shared/unread'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { whenOf } from '../controls/times'
import { DictateButton } from '../dictation/DictateButton'
import { Body } from '../mail/Body'
import { keyOf, nameFor, type Pair } from '../mail/conversations'
import { useWriting } from '../mail/drafts'
import { useThread } from '../mail/use-thread'
import { useLatestAnswer } from '../state/query'
import { toastError } from '../state/toasts'
import { NotGranted, Screen } from './Screen'
import { useMay } from './state'

export function ThreadScreen({ pair }: { pair: Pair }): ReactNode {
  const [mayView, mayType] = [useMay('view'), useMay('type')]
  const parties = useLatestAnswer('', (client) => client.call('mail.parties', {})).value
  const others = pair.filter((id) => id !== OWNER)
  const names = others.map(
    (id) => parties?.find((party) => party.id === id)?.name ?? (id.includes('_') ? '…' : id),
  )
  const reachable = others.length === 1 && parties?.some(({ id }) => id === others[0])
  return (
    <Screen
      title={names.join(' and ')}
      back={{ tab: 'mail' }}
      footer={mayType && reachable && <Write pair={pair} to={others} />}
    >
      {mayView ? <Thread pair={pair} mayAnswer={mayType} /> : <NotGranted what="read mail" />}
    </Screen>
  )
}

function Thread({ pair, mayAnswer }: { pair: Pair; mayAnswer: boolean }): ReactNode {
  const { thread, error, loadOlder } = useThread(pair)
  const { draft, change } = useWriting(
    keyOf(pair),
    pair.filter((id) => id !== OWNER),
  )
  const unseen = thread?.messages
    .filter(isUnread)
    .map(({ id }) => id)
    .join(' ')
  useEffect(() => {
    const markRead = (): void => {
      if (unseen && !document.hidden)
        engine.call('mail.markRead', { ids: unseen.split(' ') }).catch(() => {})
    }
    markRead()
    document.addEventListener('visibilitychange', markRead)
    return () => document.removeEventListener('visibilitychange', markRead)
  }, [unseen])
  const owed = (message: Message): boolean =>
    mayAnswer && message.recipient === OWNER && isOwed(message)
  return (
    <div className="phone-thread">
      <div>
        {error && <p className="field-problem">{error}</p>}
        {thread?.more && <Button onClick={loadOlder}>Show older</Button>}
        {thread?.messages.length === 0 && <p className="phone-note">No messages yet.</p>}
        {thread?.messages.map((message) => (
          <Letter key={message.id} message={message}>
            {owed(message) && (
              <label className="phone-title">
                <input
                  type="checkbox"
                  checked={draft.answers?.id === message.id}
                  onChange={({ target }) =>
                    change({ answers: target.checked ? { id: message.id, excerpt: '' } : null })
                  }
                />
                My next message is the result that it asks for
              </label>
            )}
          </Letter>
        ))}
      </div>
    </div>
  )
}

function Letter({ message, children }: { message: Message; children: ReactNode }): ReactNode {
  const { sender, recipient, from, topic, body, control, attachments, status, reason, sentAt } =
    message
  const fate = recipient === OWNER ? '' : [status, reason].filter(Boolean).join(': ')
  return (
    <article className="phone-letter" data-own={sender === OWNER}>
      <header className="phone-title">
        <strong>{nameFor(sender, from)}</strong>
        <span className="spacer truncate">{visibleText(topic ?? '')}</span>
        <time className="standing-label">{whenOf(sentAt, Date.now())}</time>
      </header>
      {control ? <p className="muted">Asks it to {control}.</p> : <Body text={body} />}
      {attachments.map((path) => (
        <p key={path} className="phone-title muted">
          <Paperclip />
          {visibleText(lastSegments(path, 1))}
        </p>
      ))}
      <p className={status === 'failed' ? 'field-problem' : 'field-hint'}>{fate}</p>
      {children}
    </article>
  )
}

function Write({ pair, to }: { pair: Pair; to: string[] }): ReactNode {
  const writing = useWriting(keyOf(pair), to)
  const [busy, setBusy] = useState(false)
  const send = async (): Promise<void> => {
    setBusy(true)
    await writing.send().catch(toastError)
    setBusy(false)
  }
  return (
    <div className="phone-write">
      <textarea
        className="input"
        aria-label="Message"
        placeholder="Message"
        readOnly={busy}
        value={writing.draft.body}
        onChange={(event) => writing.change({ body: event.target.value })}
      />
      <DictateButton onText={writing.append} />
      <Button tone="primary" disabled={busy || !writing.draft.body.trim()} onClick={send}>
        Send
      </Button>
    </div>
  )
}
