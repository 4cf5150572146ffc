import { Ellipsis } from 'lucide-react'
import { ContextMenu, DropdownMenu } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { IconButton } from '../controls/Button'
import type { FileAction } from './file-actions'
import '../peers/peer-menu.css'

interface MenuProps {
  actions: FileAction[]
}

const KEY_NAMES: Record<string, string> = {
  ' ': 'Space',
  'Alt+ArrowUp': 'Alt+↑',
  'Alt+ArrowDown': 'Alt+↓',
}

function Items(props: MenuProps & { parts: typeof ContextMenu | typeof DropdownMenu }): ReactNode {
  const { Item } = props.parts
  return props.actions.map(({ label, icon: Icon, key, run }) => (
    <Item key={label} className="menu-item" onSelect={run}>
      <Icon />
      <span className="spacer">{label}</span>
      {key && props.parts === ContextMenu && <kbd aria-hidden>{KEY_NAMES[key] ?? key}</kbd>}
    </Item>
  ))
}

/** An action may have given the focus to a dialog, and there it stays. */
function keepMovedFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault()
}

export function FileMenuButton({ actions }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={Ellipsis} label="Actions for this file" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="end"
          sideOffset={4}
          onCloseAutoFocus={keepMovedFocus}
        >
          <Items parts={DropdownMenu} actions={actions} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

export function FileContextMenu(props: MenuProps & { children: ReactElement }): ReactNode {
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>{props.children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content
          className="menu"
          collisionPadding={8}
          onCloseAutoFocus={keepMovedFocus}
        >
          <Items parts={ContextMenu} actions={props.actions} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  )
}
