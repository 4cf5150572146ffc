import { Ellipsis } from 'lucide-react'
import { ContextMenu, DropdownMenu } from 'radix-ui'
import { Fragment, type ReactElement, type ReactNode, useState } from 'react'
import type { Peer } from '#shared/peer'
import { IconButton } from '../controls/Button'
import { peerIn, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { targetsOf, useView } from '../state/view'
import { nameOf, offersFor } from './actions'
import './peer-menu.css'

interface ItemsProps {
  parts: typeof ContextMenu | typeof DropdownMenu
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

/** An action may have given the focus to a dialog or a terminal, and there it stays. */
function keepMovedFocus(event: Event): void {
  if (useView.getState().typing || document.activeElement !== document.body) event.preventDefault()
}

export function PeerMenuButton({ peers }: { peers: Peer[] }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={Ellipsis} label={`Actions for ${nameOf(peers)}`} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={keepMovedFocus}
        >
          <Items parts={DropdownMenu} peers={peers} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

/** The menu of the `data-peer-id` under the pointer or, from the keyboard, of the current peer. */
export function PeerContextMenu({ children }: { children: ReactElement }): ReactNode {
  const [id, setId] = useState<string | null>(null)
  const peer = useFleet((fleet) => peerIn(fleet, id))
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger
        asChild
        onContextMenu={(event) => {
          const row = event.target instanceof Element && event.target.closest('[data-peer-id]')
          const found = row ? row.getAttribute('data-peer-id') : useLayout.getState().current
          if (found === null) event.preventDefault()
          setId(found)
        }}
      >
        {children}
      </ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content
          className="menu"
          collisionPadding={8}
          onCloseAutoFocus={keepMovedFocus}
        >
          <Items parts={ContextMenu} peers={peer ? targetsOf(peer) : []} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  )
}
