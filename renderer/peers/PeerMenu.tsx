import { Fragment, type ReactElement, type ReactNode, useState } from 'react'
import type { Peer } from '#shared/peer'
import { MenuButton, MenuItem, MenuLabel, MenuSeparator, RightClickMenu } from '../controls/Menu'
import { peerIn, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { targetsOf } from '../state/view'
import { nameOf, offersFor } from './actions'
import { peerIdAt } from './rows'

function Items({ peers }: { peers: Peer[] }): ReactNode {
  return (
    <>
      {peers.length > 1 && (
        <MenuLabel className="menu-label section-title">{nameOf(peers)}</MenuLabel>
      )}
      {offersFor(peers).map(({ action, peers }, index, offers) => (
        <Fragment key={action.label}>
          {index > 0 && offers[index - 1]?.action.section !== action.section && (
            <MenuSeparator className="menu-separator" />
          )}
          <MenuItem
            className="menu-item"
            data-section={action.section}
            onSelect={() => action.run(peers)}
          >
            <action.icon />
            {action.label}
          </MenuItem>
        </Fragment>
      ))}
    </>
  )
}

export function PeerMenuButton({ peers }: { peers: Peer[] }): ReactNode {
  return <MenuButton label={`Actions for ${nameOf(peers)}`} items={() => <Items peers={peers} />} />
}

/** The menu of the `data-peer-id` under the pointer or, from the keyboard, of the current peer. */
export function PeerContextMenu({ children }: { children: ReactElement }): ReactNode {
  const [id, setId] = useState<string | null>(null)
  const peer = useFleet((fleet) => peerIn(fleet, id))
  return (
    <RightClickMenu
      items={() => <Items peers={peer ? targetsOf(peer) : []} />}
      onContextMenu={(event) => {
        const found = peerIdAt(event) ?? useLayout.getState().current
        if (found === null) event.preventDefault()
        setId(found)
      }}
    >
      {children}
    </RightClickMenu>
  )
}
