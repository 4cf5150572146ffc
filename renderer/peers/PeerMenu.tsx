import { Fragment, type ReactElement, type ReactNode, useState } from 'react'
import type { Peer } from '#shared/peer'
import { MenuButton, type MenuParts, RightClickMenu } from '../controls/Menu'
import { peerIn, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { targetsOf } from '../state/view'
import { nameOf, offersFor } from './actions'

interface ItemsProps {
  parts: MenuParts
  peers: Peer[]
}

function Items({ parts: { Item, Label, Separator }, peers }: ItemsProps): ReactNode {
  return (
    <>
      {peers.length > 1 && <Label className="menu-label section-title">{nameOf(peers)}</Label>}
      {offersFor(peers).map(({ action, peers }, index, offers) => (
        <Fragment key={action.label}>
          {index > 0 && offers[index - 1]?.action.section !== action.section && (
            <Separator className="menu-separator" />
          )}
          <Item
            className="menu-item"
            data-section={action.section}
            onSelect={() => action.run(peers)}
          >
            <action.icon />
            {action.label}
          </Item>
        </Fragment>
      ))}
    </>
  )
}

export function PeerMenuButton({ peers }: { peers: Peer[] }): ReactNode {
  return (
    <MenuButton
      label={`Actions for ${nameOf(peers)}`}
      items={(parts) => <Items parts={parts} peers={peers} />}
    />
  )
}

/** The menu of the `data-peer-id` under the pointer or, from the keyboard, of the current peer. */
export function PeerContextMenu({ children }: { children: ReactElement }): ReactNode {
  const [id, setId] = useState<string | null>(null)
  const peer = useFleet((fleet) => peerIn(fleet, id))
  return (
    <RightClickMenu
      items={(parts) => <Items parts={parts} peers={peer ? targetsOf(peer) : []} />}
      onContextMenu={(event) => {
        const row = event.target instanceof Element && event.target.closest('[data-peer-id]')
        const found = row ? row.getAttribute('data-peer-id') : useLayout.getState().current
        if (found === null) event.preventDefault()
        setId(found)
      }}
    >
      {children}
    </RightClickMenu>
  )
}
