import { CircleUser, CircleX, DoorOpen, Megaphone } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactNode,
  type RefCallback,
  useCallback,
  useMemo,
  useState,
} from 'react'
import type { Party } from '#shared/message'
import { MUSTER, OWNER } from '#shared/peer'
import { StandingIcon } from '../peers/StandingIcon'
import { standingLabel } from '../peers/standing'
import { peerIn, standingIn, useFleet } from '../state/fleet'
import { type Conversation, nameFor } from './conversations'
import { Lines } from './Lines'
import { takesMail } from './letter'
import { layOut } from './map-layout'
import { useMail } from './store'
import './map.css'

type Member = Pick<Party, 'id' | 'name' | 'kind'>

const ICONS = { owner: CircleUser, guest: DoorOpen, muster: Megaphone, peer: CircleX }
const BY_NAME = new Intl.Collator('en', { numeric: true })
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }

/** Parties that are gone keep their conversations in the list, and leave the map. */
export function MailMap({ conversations }: { conversations: Conversation[] }): ReactNode {
  const parties = useMail((mail) => mail.parties)
  const chosen = useMail((mail) => mail.chosen)
  const [room, setRoom] = useState({ width: 0, height: 0 })
  const [pointed, setPointed] = useState<string | null>(null)
  const [stop, setStop] = useState(0)
  const measure = useCallback<RefCallback<HTMLElement>>((element: HTMLElement) => {
    const observer = new ResizeObserver(() =>
      setRoom({ width: element.clientWidth, height: element.clientHeight }),
    )
    observer.observe(element)
    return () => observer.disconnect()
  }, [])

  const heardFromMuster = conversations.some(({ pair }) => pair.includes(MUSTER))
  const members = useMemo(
    (): Member[] => [
      ...parties.filter(({ id }) => id === OWNER),
      ...parties.filter(takesMail).sort((a, b) => BY_NAME.compare(a.name, b.name)),
      ...(heardFromMuster ? [{ id: MUSTER, name: MUSTER, kind: 'muster' as const }] : []),
    ],
    [parties, heardFromMuster],
  )
  const { height, centre, seats, labelWidth } = layOut(members.length, room.width, room.height)
  const seatOf = new Map(members.map(({ id }, index) => [id, seats[index]]))
  const lit = pointed ? [...chosen, pointed] : chosen
  const near = new Set([
    ...lit,
    ...conversations.flatMap(({ pair }) => (pair.some((id) => lit.includes(id)) ? pair : [])),
  ])

  const choose = (id: string, adding: boolean): void => {
    const rest = chosen.filter((other) => other !== id)
    if (adding) useMail.setState({ chosen: chosen.includes(id) ? rest : [...rest, id] })
    else useMail.setState({ chosen: rest.length === 0 && chosen.includes(id) ? [] : [id] })
  }
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const step = STEPS[event.key]
    if (event.key === 'Escape') useMail.setState({ chosen: [] })
    if (!step) return
    event.preventDefault()
    const nodes = event.currentTarget.querySelectorAll<HTMLElement>('.map-node')
    nodes[(stop + step + nodes.length) % nodes.length]?.focus()
  }

  return (
    <div ref={measure} className="mail-map">
      <fieldset aria-label="Who talks to whom" style={{ height }} onKeyDown={onKeyDown}>
        {members.map((member, index) => {
          const seat = seats[index]
          return (
            seat && (
              <button
                key={member.id}
                type="button"
                className="map-node"
                style={{ left: seat.x, top: seat.y, maxWidth: labelWidth }}
                tabIndex={index === Math.min(stop, members.length - 1) ? 0 : -1}
                aria-pressed={chosen.includes(member.id)}
                data-party={member.name}
                data-side={seat.side}
                data-faint={(lit.length > 0 && !near.has(member.id)) || undefined}
                onFocus={() => setStop(index)}
                onPointerEnter={() => setPointed(member.id)}
                onPointerLeave={() => setPointed(null)}
                // A click with no count comes from a key.
                onClick={({ ctrlKey, metaKey, shiftKey, detail }) =>
                  choose(member.id, ctrlKey || metaKey || shiftKey || detail === 0)
                }
              >
                <Name member={member} />
              </button>
            )
          )
        })}
        <Lines conversations={conversations} seatOf={seatOf} centre={centre} lit={lit} />
        {conversations.length === 0 && (
          <p className="map-hint" style={{ left: centre.x, top: centre.y }}>
            A line joins each two who write to each other.
          </p>
        )}
      </fieldset>
    </div>
  )
}

function Name({ member: { id, name, kind } }: { member: Member }): ReactNode {
  const standing = useFleet((fleet) => {
    const peer = peerIn(fleet, id)
    return peer && standingIn(fleet, peer)
  })
  const Icon = ICONS[kind]
  return (
    <>
      {standing ? <StandingIcon standing={standing} /> : <Icon />}
      <span className="truncate" title={`${name}: ${standing ? standingLabel(standing) : kind}`}>
        {nameFor(id, name)}
      </span>
    </>
  )
}
