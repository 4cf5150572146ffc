// biome-ignore-all lint/a11y: a virtual list is built of divs, and holds the focus for its rows

import { MessagesSquare, Waypoints } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { wordsOf } from '#shared/activity'
import { anyOf } from '#shared/history'
import type { FoundMail, Heading } from '#shared/message'
import { countOf } from '#shared/wording'
import { Button } from '../controls/Button'
import { rowForKey } from '../controls/row-for-key'
import { momentOf, whenOf } from '../controls/times'
import { useLiveRows } from '../controls/use-live-rows'
import { VisibleText } from '../controls/VisibleText'
import { nameFor, pairOf } from './conversations'
import { MessageCard } from './MessageCard'
import { showMail } from './store'
import { useFound, useMessage } from './use-found'
import { useMarkRead } from './use-mark-read'
import { CONTROLS } from './wording'
import './messages.css'

const ROW_HEIGHT = 52

const showConversation = ({ sender, recipient }: Heading): void =>
  showMail(pairOf(sender, recipient))

/** What a search of all mail has found, and under it the chosen message in full. */
export function SearchResults({ search }: { search: { text: string } }): ReactNode {
  const { found, error, loadMore } = useFound(search)
  const [openId, setOpenId] = useState<string>()
  const open = found?.messages.find(({ id }) => id === openId)
  const message = useMessage(open?.id)
  useMarkRead(message ? [message] : [])
  const count =
    found && `${found.more ? 'Latest ' : ''}${countOf(found.messages.length, 'message')}`
  return (
    <section className="mail-main" aria-label="Search results" aria-busy={!found && !error}>
      <header className="view-header">
        <h2 className="truncate">
          <VisibleText text={`“${search.text}”`} />
        </h2>
        <span className="muted truncate spacer" role="status">
          {count ?? (!error && 'Searching…')}
        </span>
        {open && (
          <Button icon={MessagesSquare} onClick={() => showConversation(open)}>
            Conversation
          </Button>
        )}
        <Button icon={Waypoints} onClick={() => showMail(null)}>
          Map
        </Button>
      </header>
      {error && (
        <p className="dialog-error" role="alert">
          {error}
        </p>
      )}
      {found?.messages.length === 0 && (
        <div className="view-empty">
          <p>No message matches</p>
          <p className="field-hint">Every word must occur in its names, its topic or its text.</p>
        </div>
      )}
      {found && found.messages.length > 0 && (
        <Rows
          {...found}
          words={anyOf(wordsOf(search.text))}
          openId={openId}
          onOpen={setOpenId}
          onNearEnd={loadMore}
        />
      )}
      {message && (
        <div key={message.id} className="mail-found">
          <MessageCard message={message} question={undefined} right={false} onAnswer={null} />
        </div>
      )}
    </section>
  )
}

interface RowsProps extends FoundMail {
  words: RegExp
  openId: string | undefined
  onOpen(id: string | undefined): void
  onNearEnd(): void
}

function Rows({ messages, more, words, openId, onOpen, onNearEnd }: RowsProps): ReactNode {
  const { element, items, height, openIndex } = useLiveRows({
    records: messages,
    openId,
    rowHeight: ROW_HEIGHT,
    margin: 6,
    onNearEnd,
  })

  const onKeyDown = (event: KeyboardEvent): void => {
    const target = rowForKey(event, openIndex, messages.length, ROW_HEIGHT)
    if (target === undefined) return
    event.preventDefault()
    const open = messages[openIndex]
    if (event.key === 'Enter' && open) showConversation(open)
    else onOpen(messages[target]?.id)
  }

  return (
    <div
      ref={element}
      className="mail-rows"
      role="listbox"
      tabIndex={0}
      aria-label="Found messages"
      aria-activedescendant={openIndex >= 0 ? `found-${openIndex}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height }}>
        {items.map(({ index, start, size }) => {
          const message = messages[index]
          return (
            message && (
              <div
                key={message.id}
                id={`found-${index}`}
                className="mail-row"
                role="option"
                style={{ top: start, height: size }}
                aria-selected={index === openIndex}
                aria-posinset={index + 1}
                aria-setsize={more ? -1 : messages.length}
                onClick={() => onOpen(index === openIndex ? undefined : message.id)}
              >
                <Summary message={message} words={words} />
              </div>
            )
          )
        })}
      </div>
    </div>
  )
}

interface SummaryProps {
  message: FoundMail['messages'][number]
  words: RegExp
}

function Summary({ message, words }: SummaryProps): ReactNode {
  const { sender, from, recipient, to, topic, sentAt, control, excerpt } = message
  const marked = (text: string): ReactNode =>
    text.split(words).map((part, index) => {
      const Part = index % 2 === 1 ? 'mark' : 'span'
      return (
        <Part key={index}>
          <VisibleText text={part} />
        </Part>
      )
    })
  return (
    <>
      <p>
        <strong>
          {nameFor(sender, from)} to {nameFor(recipient, to)}
        </strong>
        <span className="truncate spacer">{topic && marked(topic)}</span>
        <time title={momentOf(sentAt)}>{whenOf(sentAt, Date.now())}</time>
      </p>
      <p className="truncate">{control ? CONTROLS[control] : marked(excerpt)}</p>
    </>
  )
}
