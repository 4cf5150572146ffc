import type { ReactElement, ReactNode } from 'react'
import { MenuButton, MenuItem, RightClickMenu } from '../controls/Menu'
import type { FileAction } from './file-actions'

interface MenuProps {
  actions: FileAction[]
}

const KEY_NAMES: Record<string, string> = {
  ' ': 'Space',
  'Alt+ArrowUp': 'Alt+↑',
  'Alt+ArrowDown': 'Alt+↓',
}

function Items(props: MenuProps & { withKeys?: boolean }): ReactNode {
  return props.actions.map(({ label, icon: Icon, key, run }) => (
    <MenuItem key={label} className="menu-item" onSelect={run}>
      <Icon />
      <span className="spacer">{label}</span>
      {key && props.withKeys && <kbd aria-hidden>{KEY_NAMES[key] ?? key}</kbd>}
    </MenuItem>
  ))
}

export function FileMenuButton({ actions }: MenuProps): ReactNode {
  return <MenuButton label="Actions for this file" items={() => <Items actions={actions} />} />
}

export function FileContextMenu({
  actions,
  children,
}: MenuProps & { children: ReactElement }): ReactNode {
  return (
    <RightClickMenu items={() => <Items actions={actions} withKeys />}>{children}</RightClickMenu>
  )
}
