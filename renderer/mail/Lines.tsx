// biome-ignore-all lint/a11y/noStaticElementInteractions: a line's badge is its button for keys
import type { ReactNode } from 'react'
import { countOf } from '../controls/wording'
import type { Conversation } from './conversations'
import { ICONS } from './Mark'
import { curve, type Point, thickness } from './map-layout'
import { showMail } from './store'

/** Past this many, badges would cover each other, and only trouble gets one. */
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
        ...curve(from, to, centre),
        flag: flags[0]?.flag,
        label: `${title}: ${words}`,
        faint: lit.length > 0 && !pair.some((id) => lit.includes(id)),
      }
    })
  const clear = lines.filter(({ faint }) => !faint)
  const badged =
    clear.length <= MOST_BADGES ? clear : clear.filter(({ flag }) => TROUBLE.includes(flag ?? ''))
  return (
    <>
      <svg aria-hidden="true" data-crowded={clear.length > MOST_BADGES || undefined}>
        {lines.map(({ key, pair, path, total, flag, label, faint }) => (
          <g
            key={key}
            data-mail={flag}
            data-faint={faint || undefined}
            onClick={() => showMail(pair)}
          >
            <title>{label}</title>
            <path d={path} />
            <path d={path} strokeWidth={thickness(total, most)} />
          </g>
        ))}
      </svg>
      {badged.map(({ key, pair, badge, total, flag, label }) => {
        const Icon = flag && ICONS[flag]
        return (
          <button
            key={key}
            type="button"
            className="map-badge"
            style={{ left: badge.x, top: badge.y }}
            aria-label={label}
            title={label}
            data-mail={flag}
            onClick={() => showMail(pair)}
          >
            {Icon && <Icon />}
            {total.toLocaleString('en')}
          </button>
        )
      })}
    </>
  )
}
