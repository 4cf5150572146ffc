// biome-ignore-all lint/a11y/noStaticElementInteractions: a line's badge is its button for keys
import type { ReactNode } from 'react'
import { countOf } from '#shared/wording'
import type { Conversation } from './conversations'
import { ICONS } from './Mark'
import { curveOf, type Point, pathOf, placeBadges, thickness } from './map-layout'
import { showMail } from './store'

/** Past this many, badges would hide the lines, and only trouble gets one. */
const MOST_BADGES = 16
const TROUBLE = ['held', 'failed']

interface LinesProps {
  conversations: Conversation[]
  seatOf: ReadonlyMap<string, Point | undefined>
  centre: Point
  /** The ids of the parties whose lines stand out. */
  lit: string[]
}

/** One line for each conversation, as thick as it is busy. */
export function Lines({ conversations, seatOf, centre, lit }: LinesProps): ReactNode {
  const most = conversations.reduce((found, { total }) => Math.max(found, total), 0)
  // The list's order changes with every message, and a badge that moves in the page loses the focus.
  const lines = conversations
    .toSorted((a, b) => (a.key < b.key ? -1 : 1))
    .flatMap((conversation) => {
      const { pair, title, total, flags } = conversation
      const [from, to] = pair.map((id) => seatOf.get(id))
      if (!from || !to) return []
      const words = [countOf(total, 'message'), ...flags.map(({ words }) => words)].join(', ')
      return {
        ...conversation,
        curve: curveOf(from, to, centre),
        flag: flags[0]?.flag,
        count: flags[0]?.count ?? total,
        label: `${title}: ${words}`,
        faint: lit.length > 0 && !pair.some((id) => lit.includes(id)),
      }
    })
  const clear = lines.filter(({ faint }) => !faint)
  const troubled = clear.filter(({ flag }) => TROUBLE.includes(flag ?? ''))
  const badged = clear.length <= MOST_BADGES ? [...new Set([...troubled, ...clear])] : troubled
  const places = placeBadges(badged.map(({ curve }) => curve))
  return (
    <>
      <svg aria-hidden="true" data-crowded={clear.length > MOST_BADGES || undefined}>
        {lines.map(({ key, pair, curve, total, flag, label, faint }) => (
          <g
            key={key}
            data-mail={flag}
            data-faint={faint || undefined}
            onClick={() => showMail(pair)}
          >
            <title>{label}</title>
            <path d={pathOf(curve)} />
            <path d={pathOf(curve)} strokeWidth={thickness(total, most)} />
          </g>
        ))}
      </svg>
      {badged.map(({ key, pair, count, flag, label }, index) => {
        const place = places[index]
        if (!place) return null
        const Icon = flag && ICONS[flag]
        return (
          <button
            key={key}
            type="button"
            className="map-badge"
            style={{ left: place.x, top: place.y }}
            aria-label={label}
            title={label}
            data-mail={flag}
            onClick={() => showMail(pair)}
          >
            {Icon && <Icon />}
            {flag === 'held' ? flag : count.toLocaleString('en')}
          </button>
        )
      })}
    </>
  )
}
