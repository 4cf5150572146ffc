import type { ReactNode } from 'react'
import { ACTIONS, type Action, CARD_ACTIONS, SHORTCUTS } from '#shared/shortcuts'
import { commands } from '../app/commands'
import { desktop, keysFor } from '../bridge'
import { Dialog } from '../controls/Dialog'
import { closeDialog } from '../state/view'
import './shortcuts.css'

const mac = desktop.platform === 'mac'

const IN_ROWS = [
  ['Move', '↑ ↓'],
  ['Go to the pane', 'Enter'],
  ['Select', 'Space'],
  ['Extend the selection', 'Shift+↑ ↓'],
  ['Select all', mac ? '⌘A' : 'Ctrl+A'],
  ['Reorder', mac ? '⌥↑ ↓' : 'Alt+↑ ↓'],
  ['Rename', 'F2'],
  ['Remove', 'Delete'],
] as const

const ON_CARDS = [
  ['Next, previous card', '↓ ↑'],
  ...CARD_ACTIONS.map((action) => [SHORTCUTS[action].label, keysFor(action)] as const),
  ['Select', 'Space'],
  ['Extend the selection', 'Shift+↑ ↓'],
  ['Select all', mac ? '⌘A' : 'Ctrl+A'],
  ['Clear the selection', 'Escape'],
] as const

const IN_PROMPTS = [
  ['Preview and apply', mac ? '⌘S' : 'Ctrl+S'],
  ['Find', mac ? '⌘F' : 'Ctrl+F'],
  ['Edit the file or the span', 'Enter'],
  ['Switch a file off or on', 'Space'],
  ['Wider, narrower scope', mac ? '⌥↑ ↓' : 'Alt+↑ ↓'],
  ['Rename', 'F2'],
  ['Delete', 'Delete'],
] as const

function labelOf(action: Action): string {
  if (action === 'copy') return 'Copy from a terminal'
  return action === 'paste' ? 'Paste into a terminal' : commands[action].label.replace('…', '')
}

export function ShortcutsDialog(): ReactNode {
  const anywhere = [
    ...ACTIONS.map((action) => [labelOf(action), keysFor(action)] as const),
    ['Leave a terminal', keysFor('filter')],
    ['Quit', mac ? '⌘Q' : 'Ctrl+Shift+Q'],
  ] as const
  return (
    <Dialog wide title="Keyboard shortcuts" onClose={closeDialog}>
      <Keys title="Anywhere" rows={anywhere} />
      <Keys title="On a card" rows={ON_CARDS} />
      <Keys title="In the sidebar and the list" rows={IN_ROWS} />
      <Keys title="In the Prompts tab" rows={IN_PROMPTS} />
    </Dialog>
  )
}

interface KeysProps {
  title: string
  rows: readonly (readonly [string, string])[]
}

function Keys({ title, rows }: KeysProps): ReactNode {
  return (
    <section>
      <h3 className="section-title">{title}</h3>
      <ul className="shortcuts">
        {rows.map(([label, keys]) => (
          <li key={label}>
            {label}
            <kbd>{keys}</kbd>
          </li>
        ))}
      </ul>
    </section>
  )
}
