import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown } from 'lucide-react'
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useMemo, useRef } from 'react'
import type { Message } from '#shared/message'
import { OWNER } from '#shared/peer'
import { isUnread } from '#shared/unread'
import { Button } from '../controls/Button'
import { MessageCard } from './MessageCard'
import { useMarkRead } from './use-mark-read'
import './messages.css'

const USUAL_HEIGHT = 96
/** Older messages are asked for this many before they are needed. */
const LOOKAHEAD = 5
/** A reader who is this close to the end follows new mail. */
const NEAR_END = 48

interface MessagesProps {
  messages: Message[]
  /** The id of the party whose messages are drawn on the right. */
  right: string
  onAnswer: ((message: Message) => void) | null
  onNearStart(): void
}

export function Messages({ messages, right, onAnswer, onNearStart }: MessagesProps): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const byId = useMemo(() => new Map(messages.map((one) => [one.id, one])), [messages])
  const rows = useVirtualizer({
    count: messages.length,
    getScrollElement: () => element.current,
    getItemKey: useCallback((index: number) => messages[index]?.id ?? index, [messages]),
    estimateSize: () => USUAL_HEIGHT,
    anchorTo: 'end',
    followOnAppend: true,
    scrollEndThreshold: NEAR_END,
    paddingStart: 8,
    paddingEnd: 8,
    overscan: 3,
  })
  const items = rows.getVirtualItems()
  const { startIndex = 0, endIndex = -1 } = rows.range ?? {}
  useMarkRead(messages.slice(startIndex, endIndex + 1))

  const last = messages.at(-1)
  const lastBefore = useRef(last?.id)
  useLayoutEffect(() => {
    if (last?.id !== lastBefore.current && last?.sender === OWNER) rows.scrollToEnd()
    lastBefore.current = last?.id
  }, [last?.id])

  useLayoutEffect(() => {
    const firstUnread = messages.findIndex(isUnread)
    if (firstUnread < 0) rows.scrollToEnd()
    else rows.scrollToIndex(firstUnread, { align: 'start' })
  }, [])

  // The box below grows as it is typed in, which must not hide the message that is being answered.
  const height = rows.scrollRect?.height ?? 0
  const heightBefore = useRef(height)
  useLayoutEffect(() => {
    const lost = heightBefore.current - height
    heightBefore.current = height
    if (lost > 0 && rows.isAtEnd(NEAR_END + lost)) rows.scrollToEnd()
  }, [height])

  const nearStart = endIndex >= 0 && startIndex < LOOKAHEAD
  useEffect(() => {
    if (!nearStart) return
    // The list is at its start for a moment before it goes to where it opens.
    const frame = requestAnimationFrame(onNearStart)
    return () => cancelAnimationFrame(frame)
  }, [nearStart, messages[0]?.id])

  return (
    <div className="messages">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it */}
      <div ref={element} role="log" aria-label="Messages" aria-live="off" tabIndex={0}>
        <div style={{ height: rows.getTotalSize() }}>
          {items.map(({ key, index, start }) => {
            const message = messages[index]
            return (
              message && (
                <div key={key} ref={rows.measureElement} data-index={index} style={{ top: start }}>
                  <MessageCard
                    message={message}
                    question={byId.get(message.answers ?? '')}
                    right={message.sender === right}
                    onAnswer={onAnswer}
                  />
                </div>
              )
            )
          })}
        </div>
      </div>
      {endIndex >= 0 && endIndex < messages.length - 1 && (
        <Button icon={ArrowDown} onClick={() => rows.scrollToEnd()}>
          Latest
        </Button>
      )}
    </div>
  )
}
