// biome-ignore-all lint/a11y: a virtual list is built of divs, and holds the focus for its rows
import { useVirtualizer } from '@tanstack/react-virtual'
import { MessagesSquare, Waypoints } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { wordsOf } from '#shared/activity'
import { anyOf } from '#shared/history'
import type { FoundMail, Heading } from '#shared/message'
import { Button } from '../controls/Button'
import { rowForKey } from '../controls/row-for-key'
import { momentOf, whenOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'
import { countOf } from '../controls/wording'
import { nameFor, pairOf } from './conversations'
import { MessageCard } from './MessageCard'
import { showMail } from './store'
import { useFound, useMessage } from './use-found'
import { useMarkRead } from './use-mark-read'
import { CONTROLS } from './wording'
import './messages.css'

const ROW_HEIGHT = 52
/** The next page is asked for this many rows before it is needed. */
const LOOKAHEAD = 30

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
  const element = useRef<HTMLDivElement>(null)
  const rows = useVirtualizer({
    count: messages.length,
    getScrollElement: () => element.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: 6,
    paddingEnd: 6,
    overscan: 4,
  })
  const items = rows.getVirtualItems()
  const place = messages.findIndex(({ id }) => id === openId)

  const nearEnd = (items.at(-1)?.index ?? 0) >= messages.length - LOOKAHEAD
  useEffect(() => {
    if (nearEnd) onNearEnd()
  }, [nearEnd, messages])

  // The list shrinks when a message opens under it.
  useEffect(() => {
    if (place >= 0) rows.scrollToIndex(place)
  }, [openId, rows.scrollRect?.height])

  const onKeyDown = (event: KeyboardEvent): void => {
    const target = rowForKey(event, place, messages.length, ROW_HEIGHT)
    if (target === undefined) return
    event.preventDefault()
    const open = messages[place]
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
      aria-activedescendant={place >= 0 ? `found-${place}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: rows.getTotalSize() }}>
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
                aria-selected={index === place}
                aria-posinset={index + 1}
                aria-setsize={more ? -1 : messages.length}
                onClick={() => onOpen(index === place ? undefined : message.id)}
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
