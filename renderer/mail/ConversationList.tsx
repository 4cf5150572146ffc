// biome-ignore-all lint/a11y: a virtual list is built of divs, and holds the focus for its rows
import { useVirtualizer } from '@tanstack/react-virtual'
import { Search, SquarePen } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import { Button, IconButton } from '../controls/Button'
import { Elapsed } from '../controls/Elapsed'
import { Chip } from '../controls/Picker'
import { rowForKey } from '../controls/row-for-key'
import { SearchField } from '../controls/SearchField'
import { VisibleText } from '../controls/VisibleText'
import { type Conversation, matching, nameFor } from './conversations'
import { useHasDraft } from './drafts'
import { Mark } from './Mark'
import {
  CONVERSATIONS_ID,
  focusWriteBox,
  searchAllMail,
  setQuery,
  showMail,
  useMail,
  writeMessage,
} from './store'
import { CONTROLS } from './wording'

const ROW_HEIGHT = 52
const FLAGS_HEIGHT = 18

interface ListProps {
  conversations: Conversation[]
  open: Conversation | undefined
}

export function ConversationList({ conversations, open }: ListProps): ReactNode {
  const query = useMail((mail) => mail.query)
  const chosen = useMail((mail) => mail.chosen)
  const shown = matching(conversations, chosen, query)
  const only = conversations.flatMap(({ sides }) => sides).find(({ id }) => id === chosen[0])
  const whose =
    only && chosen.length === 1
      ? `With ${nameFor(only.id, only.name)}`
      : `${chosen.length} selected`
  return (
    <section className="mail-list" aria-label="Conversations">
      <header className="view-header">
        <SearchField
          label="Filter conversations"
          placeholder="Filter or search: a name, owed…"
          listId={CONVERSATIONS_ID}
          value={query}
          onChange={setQuery}
          onEnter={searchAllMail}
        />
        <IconButton icon={SquarePen} label="New message" onClick={writeMessage} />
      </header>
      {query.trim() && (
        <Button icon={Search} title="Enter" onClick={searchAllMail}>
          Search all messages
        </Button>
      )}
      {chosen.length > 0 && (
        <p className="mail-chosen">
          <Chip label={whose} onRemove={() => useMail.setState({ chosen: [] })} />
          {shown.length} of {conversations.length}
        </p>
      )}
      {shown.length > 0 ? (
        <Rows conversations={shown} open={open} />
      ) : conversations.length > 0 ? (
        <div className="view-empty">
          <p>No conversation matches</p>
          <Button onClick={() => useMail.setState({ query: '', chosen: [], search: null })}>
            Show all
          </Button>
        </div>
      ) : (
        <div className="view-empty">
          <p>No mail yet</p>
          <p className="field-hint">What you and your peers write to each other is listed here.</p>
        </div>
      )}
    </section>
  )
}

function Rows({ conversations, open }: ListProps): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const rows = useVirtualizer({
    count: conversations.length,
    getScrollElement: () => element.current,
    getItemKey: (index) => conversations[index]?.key ?? index,
    estimateSize: (index) => ROW_HEIGHT + (conversations[index]?.flags.length ? FLAGS_HEIGHT : 0),
    paddingStart: 6,
    paddingEnd: 6,
    overscan: 4,
  })
  const place = open ? conversations.indexOf(open) : -1
  useEffect(() => {
    if (place >= 0) rows.scrollToIndex(place)
  }, [open?.key])

  const onKeyDown = (event: KeyboardEvent): void => {
    const target = rowForKey(event, place, conversations.length, ROW_HEIGHT + FLAGS_HEIGHT)
    if (target === undefined) return
    event.preventDefault()
    if (event.key === 'Enter' && place >= 0) focusWriteBox('textarea')
    else showMail(conversations[target]?.pair ?? null)
  }

  return (
    <div
      ref={element}
      id={CONVERSATIONS_ID}
      className="mail-rows"
      role="listbox"
      tabIndex={0}
      aria-label="Conversations"
      aria-activedescendant={place >= 0 ? `conversation-${place}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ key, index, start, size }) => {
          const conversation = conversations[index]
          return (
            conversation && (
              <div
                key={key}
                id={`conversation-${index}`}
                className="mail-row"
                role="option"
                style={{ top: start, height: size }}
                aria-selected={index === place}
                aria-posinset={index + 1}
                aria-setsize={conversations.length}
                data-conversation={conversation.title}
                onClick={() => showMail(conversation.pair)}
              >
                <Summary conversation={conversation} />
              </div>
            )
          )
        })}
      </div>
    </div>
  )
}

function Summary({ conversation }: { conversation: Conversation }): ReactNode {
  const { key, title, latest, flags } = conversation
  const drafted = useHasDraft(key)
  return (
    <>
      <p>
        <strong className="truncate spacer">{title}</strong>
        {drafted && <em>draft</em>}
        <Elapsed since={latest.sentAt} />
      </p>
      <p className="truncate">
        {nameFor(latest.sender, latest.from)}:{' '}
        <VisibleText text={latest.control ? CONTROLS[latest.control] : latest.excerpt} />
      </p>
      {flags.length > 0 && (
        <p>
          {flags.map(({ flag, words }) => (
            <Mark key={flag} state={flag}>
              {words}
            </Mark>
          ))}
        </p>
      )}
    </>
  )
}
