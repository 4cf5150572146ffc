import type { ReactElement } from 'react'
import type { Peer } from '#shared/peer'

export interface PaneViewProps {
  peer: Peer
  mode: 'tile' | 'full'
  focused: boolean
  fontSize: number
  theme: 'dark' | 'light'
  searching: boolean
  onSearchClose(): void
  onError(message: string): void
}

/** A peer's tmux pane. It fills its parent. */
export function PaneView({ peer }: PaneViewProps): ReactElement {
  return <div className="terminal-view" data-terminal={peer.name} />
}
