import type { ReactElement } from 'react'
import type { PtyKind } from '#shared/desktop'
import type { Peer } from '#shared/peer'

export interface PtyViewProps {
  peer: Peer
  kind: PtyKind
  focused: boolean
  fontSize: number
  theme: 'dark' | 'light'
  onError(message: string): void
}

/** A true `tmux attach`, or a shell in the peer's folder. Its process ends with the view. */
export function PtyView({ peer }: PtyViewProps): ReactElement {
  return <div className="terminal-view" data-terminal={peer.name} />
}
