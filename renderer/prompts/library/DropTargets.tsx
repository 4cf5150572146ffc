import { Globe } from 'lucide-react'
import type { ReactNode } from 'react'
import { VisibleText } from '../../controls/VisibleText'
import { inOwnersOrder } from '../../peers/order'
import { StandingIcon } from '../../peers/StandingIcon'
import { promptedIn, standingIn, useFleet } from '../../state/fleet'
import type { Entry } from '../entries'
import { useLibrary } from './store'
import { useTextDrop } from './use-text-drop'

/** Covers the editor and the preview for as long as a library text is dragged. */
export function DropTargets(): ReactNode {
  const entry = useLibrary((library) => library.dragged)
  return entry && <Targets entry={entry} />
}

function Targets({ entry }: { entry: Entry }): ReactNode {
  const fleet = useFleet()
  return (
    <section className="library-targets" aria-label="Drop targets">
      <h2>
        Drop <VisibleText text={entry.name} /> on a peer or the global scope
      </h2>
      <p className="muted">You see the change before it is applied.</p>
      <ul>
        <Target peer={null} name="Global scope" detail="Every peer">
          <Globe />
        </Target>
        {inOwnersOrder(promptedIn(fleet)).map((peer) => (
          <Target
            key={peer.id}
            peer={peer.id}
            name={peer.name}
            detail={peer.description || 'Its own scope'}
          >
            <StandingIcon standing={standingIn(fleet, peer)} />
          </Target>
        ))}
      </ul>
    </section>
  )
}

interface TargetProps {
  peer: string | null
  name: string
  detail: string
  children: ReactNode
}

function Target({ peer, name, detail, children }: TargetProps): ReactNode {
  const drop = useTextDrop(peer)
  return (
    <li aria-label={name} {...drop}>
      {children}
      <strong className="truncate">{name}</strong>
      <span className="muted truncate">
        <VisibleText text={detail} />
      </span>
    </li>
  )
}
