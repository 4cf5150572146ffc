import { FileClock, FileX, Hourglass, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Peer } from '#shared/peer'
import { useFleet } from '../state/fleet'
import { showDrift, showProblem } from './actions'
import { describeWait, MARK_WORDS, type Mark, markOf } from './marks'
import './drift.css'

interface Look {
  Icon: LucideIcon
  explain(peer: Peer): string
  count(peers: number): string
  open(peer: Peer): void
}

const LOOKS: Record<Mark, Look> = {
  older: {
    Icon: FileClock,
    explain: () => 'Its prompt changed after it started.',
    count: (peers) => `${peers} on an older prompt`,
    open: (peer) => showDrift(peer),
  },
  waiting: {
    Icon: Hourglass,
    explain: describeWait,
    count: (peers) => `${peers} waiting to reload`,
    open: (peer) => showDrift(peer),
  },
  problem: {
    Icon: FileX,
    explain: (peer) => peer.prompt.problem ?? '',
    count: (peers) => `${peers} with a prompt problem`,
    open: (peer) => showProblem(peer),
  },
}

interface PromptMarkProps {
  peer: Peer
  /** The shape alone, where there is no room for the word. */
  compact?: boolean
  /** -1 in a row, whose list holds the focus and has the same in its menu. */
  tabIndex?: number
}

export function PromptMark({ peer, compact, tabIndex }: PromptMarkProps): ReactNode {
  const mark = markOf(peer)
  if (!mark) return null
  const { Icon, explain, open } = LOOKS[mark]
  return (
    <button
      type="button"
      className="prompt-mark"
      data-mark={mark}
      tabIndex={tabIndex}
      aria-label={MARK_WORDS[mark]}
      title={explain(peer)}
      onClick={() => open(peer)}
    >
      <Icon />
      {!compact && <span className="truncate">{MARK_WORDS[mark]}</span>}
    </button>
  )
}

/** How many peers bear each mark. A count opens the first of them. */
export function MarkCounts(): ReactNode {
  const peers = useFleet((fleet) => fleet.peers)
  return Object.entries(LOOKS).map(([mark, { Icon, count, open }]) => {
    const marked = peers.filter((peer) => markOf(peer) === mark)
    const [first] = marked
    return (
      first && (
        <button
          key={mark}
          type="button"
          className="prompt-mark"
          data-mark={mark}
          title={marked.map(({ name }) => name).join(', ')}
          onClick={() => open(first)}
        >
          <Icon />
          {count(marked.length)}
        </button>
      )
    )
  })
}
