// biome-ignore-all lint/a11y: the list holds the focus, and takes the keys, for its rows
import {
  Hammer,
  Info,
  type LucideIcon,
  Mail,
  MailCheck,
  MailX,
  Moon,
  Play,
  Shield,
  ShieldCheck,
  ShieldQuestion,
  ShieldX,
  Square,
  TriangleAlert,
} from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { Entry, EntryKind } from '#shared/activity'
import { clockOf, dayOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'
import { Headline } from './Headline'

export const ROW_HEIGHT = 48

type Look = [icon: LucideIcon, tone?: 'good' | 'bad']

const LOOKS: Record<EntryKind, { usual: Look; [event: string]: Look }> = {
  launch: { usual: [Play] },
  exit: {
    usual: [Square],
    idle: [Moon],
    done: [Moon],
    slept: [Moon],
    crashed: [TriangleAlert, 'bad'],
    failed: [TriangleAlert, 'bad'],
  },
  approval: {
    usual: [Shield],
    asked: [ShieldQuestion],
    allowed: [ShieldCheck, 'good'],
    chosen: [ShieldCheck, 'good'],
    denied: [ShieldX, 'bad'],
  },
  mail: { usual: [Mail], delivered: [MailCheck, 'good'], failed: [MailX, 'bad'] },
  job: {
    usual: [Hammer],
    done: [Hammer, 'good'],
    failed: [Hammer, 'bad'],
    lost: [Hammer, 'bad'],
    denied: [Hammer, 'bad'],
  },
  notice: { usual: [Info] },
}

export const rowId = (id: number): string => `entry-${id}`

interface EntryRowProps {
  entry: Entry
  index: number
  /** How many there are, or -1 while that is not known. */
  count: number
  open: boolean
  onOpen(entry: Entry): void
}

export const EntryRow = memo(function EntryRow(props: EntryRowProps): ReactNode {
  const { entry, index, count, open, onOpen } = props
  const { id, at, kind, event, detail } = entry
  const [Icon, tone] = LOOKS[kind][event] ?? LOOKS[kind].usual
  return (
    <div
      id={rowId(id)}
      className="entry"
      role="option"
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
      aria-posinset={index + 1}
      aria-setsize={count}
      aria-selected={open}
      onClick={() => onOpen(entry)}
    >
      <time>
        <p>{clockOf(at)}</p>
        <p className="entry-second">{dayOf(at)}</p>
      </time>
      <span className="entry-icon" data-tone={tone}>
        <Icon />
      </span>
      <div>
        <p className={detail ? 'truncate' : 'entry-alone'}>
          <Headline entry={entry} />
        </p>
        <p className={`entry-second truncate${kind === 'approval' ? ' mono' : ''}`}>
          <VisibleText text={detail} />
        </p>
      </div>
    </div>
  )
})
