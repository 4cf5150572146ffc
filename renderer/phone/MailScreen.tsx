import { Inbox } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { OWNER } from '#shared/peer'
import { visibleText } from '#shared/visible-text'
import { Button } from '../controls/Button'
import { whenOf } from '../controls/times'
import { conversationsOf, nameFor, pairOf } from '../mail/conversations'
import { takesMail } from '../mail/letter'
import { useLatestAnswer } from '../state/query'
import { NotGranted, Screen } from './Screen'
import { go, useMay, usePhone } from './state'

const PAGE = 100

export function MailScreen(): ReactNode {
  const [mayView, mayType] = [useMay('view'), useMay('type')]
  const parties = useLatestAnswer(
    mayType ? '' : null,
    (client) => client.call('mail.parties', {}),
    { on: 'mail.changed' },
  )
  const write = (
    <select
      className="input"
      aria-label="Write to"
      value=""
      onChange={(event) => go({ tab: 'mail', pair: pairOf(OWNER, event.target.value) })}
    >
      <option value="" disabled>
        Write to…
      </option>
      {parties.value?.filter(takesMail).map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  )
  return (
    <Screen title="Mail" aside={mayType && write}>
      {mayView ? <Conversations /> : <NotGranted what="read mail" />}
    </Screen>
  )
}

function Conversations(): ReactNode {
  const unread = usePhone((phone) => phone.unread)
  const [shown, setShown] = useState(PAGE)
  const { value, error } = useLatestAnswer(
    '',
    (client) => client.call('mail.correspondences', {}),
    { on: ['message.changed', 'mail.changed'] },
  )
  if (!value) return <p className="phone-empty field-problem">{error}</p>
  if (value.length === 0) {
    return (
      <div className="phone-empty">
        <Inbox />
        <p>No mail yet</p>
        <p className="field-hint">What peers write to you and to each other shows here.</p>
      </div>
    )
  }
  const others = ({ pair }: { pair: string[] }): number => Number(!pair.includes(OWNER))
  const all = conversationsOf(value, unread).sort((a, b) => others(a) - others(b))
  return (
    <ul className="phone-list">
      {all.slice(0, shown).map(({ key, pair, title, latest, flags: [flag] }) => (
        <li key={key}>
          <button type="button" data-plain onClick={() => go({ tab: 'mail', pair })}>
            <span className="phone-title">
              <strong className="truncate">{title}</strong>
              {flag && (
                <span className="badge" data-tone={flag.flag}>
                  {flag.words}
                </span>
              )}
            </span>
            <time className="standing-label">{whenOf(latest.sentAt, Date.now())}</time>
            <span className="phone-news truncate">
              {nameFor(latest.sender, latest.from)}: {visibleText(latest.excerpt)}
            </span>
          </button>
        </li>
      ))}
      {all.length > shown && (
        <li className="phone-note">
          <Button onClick={() => setShown(shown + PAGE)}>Show more</Button>
        </li>
      )}
    </ul>
  )
}
