import { keysFor } from '../bridge'
import '@xterm/xterm/css/xterm.css'
import './terminal.css'
import { type ReactElement, type ReactNode, type Ref, useRef } from 'react'
import { MenuItem, RightClickMenu } from '../controls/Menu'
import type { Surface } from './surface'

interface TerminalFrameProps {
  name: string
  kind: string
  surface: Surface | null
  screenRef: Ref<HTMLDivElement>
  /** Drawn over the terminal. */
  children?: ReactNode
}

/** The element that a surface is opened in, with its context menu. */
export function TerminalFrame(props: TerminalFrameProps): ReactElement {
  const { name, kind, surface, screenRef, children } = props
  // An open menu holds the focus, and a paste goes to whatever has it, so the choice waits.
  const chosen = useRef<(() => void) | null>(null)
  const choose = (action: () => void): void => {
    chosen.current = action
  }
  const runChosen = (): void => {
    if (chosen.current) surface?.terminal.focus()
    chosen.current?.()
    chosen.current = null
  }
  return (
    // The menu of whatever holds the terminal must not open as well.
    // biome-ignore lint/a11y/noStaticElementInteractions: it only stops an event
    <div className="terminal-view" onContextMenu={(event) => event.stopPropagation()}>
      <RightClickMenu
        items={() => surface && <Items surface={surface} choose={choose} />}
        onClosed={runChosen}
      >
        <div ref={screenRef} className="terminal-screen" data-terminal={name} data-kind={kind} />
      </RightClickMenu>
      {children}
    </div>
  )
}

function Items(props: { surface: Surface; choose(action: () => void): void }): ReactNode {
  const { surface, choose } = props
  const { terminal } = surface
  const items = [
    { label: 'Copy', key: 'copy', disabled: !terminal.hasSelection(), run: () => surface.copy() },
    { label: 'Paste', key: 'paste', disabled: !surface.sink, run: () => surface.paste() },
    { label: 'Select all', key: null, disabled: false, run: () => terminal.selectAll() },
  ] as const
  return items.map(({ label, key, disabled, run }) => (
    <MenuItem key={label} className="menu-item" disabled={disabled} onSelect={() => choose(run)}>
      <span className="spacer">{label}</span>
      {key && <kbd>{keysFor(key)}</kbd>}
    </MenuItem>
  ))
}
