import { Ellipsis } from 'lucide-react'
import { ContextMenu, DropdownMenu } from 'radix-ui'
import type { MouseEventHandler, ReactElement, ReactNode } from 'react'
import { useView } from '../state/view'
import { IconButton } from './Button'
import './menu.css'

/** The two kinds of menu have the same parts, so one list of items serves both. */
export type MenuParts = typeof ContextMenu | typeof DropdownMenu

/** An action may have given the focus to a dialog or a terminal, and there it stays. */
function keepMovedFocus(event: Event): void {
  if (useView.getState().typing || document.activeElement !== document.body) event.preventDefault()
}

const CONTENT = { className: 'menu', collisionPadding: 8, onCloseAutoFocus: keepMovedFocus }

export function MenuButton(props: {
  label: string
  items(parts: MenuParts): ReactNode
}): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={Ellipsis} label={props.label} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content {...CONTENT} align="end" sideOffset={4}>
          {props.items(DropdownMenu)}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

interface RightClickMenuProps {
  children: ReactElement
  items(parts: MenuParts): ReactNode
  onContextMenu?: MouseEventHandler
}

export function RightClickMenu({ children, items, onContextMenu }: RightClickMenuProps): ReactNode {
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild onContextMenu={onContextMenu}>
        {children}
      </ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content {...CONTENT}>{items(ContextMenu)}</ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  )
}
