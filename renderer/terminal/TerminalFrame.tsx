import '@xterm/xterm/css/xterm.css'
import './terminal.css'
import { ContextMenu } from 'radix-ui'
import { type ReactElement, type ReactNode, type Ref, useRef } from 'react'
import { describeShortcut } from '#shared/shortcuts'
import { desktop } from '../bridge'
import type { Surface } from './surface'

interface TerminalFrameProps {
  name: string
  kind: string
  surface: Surface | null
  screenRef: Ref<HTMLDivElement>
  /** Drawn over the terminal. */
  children: ReactNode
}

/** The element that a surface is opened in, with its context menu. */
export function TerminalFrame(props: TerminalFrameProps): ReactElement {
  const { name, kind, surface, screenRef, children } = props
  return (
    // The menu of whatever holds the terminal must not open as well.
    // biome-ignore lint/a11y/noStaticElementInteractions: it only stops an event
    <div className="terminal-view" onContextMenu={(event) => event.stopPropagation()}>
      <ContextMenu.Root modal={false}>
        <ContextMenu.Trigger asChild>
          <div ref={screenRef} className="terminal-screen" data-terminal={name} data-kind={kind} />
        </ContextMenu.Trigger>
        <ContextMenu.Portal>{surface && <MenuItems surface={surface} />}</ContextMenu.Portal>
      </ContextMenu.Root>
      {children}
    </div>
  )
}

function MenuItems({ surface }: { surface: Surface }): ReactElement {
  // An open menu holds the focus, and a paste goes to whatever has it, so the choice waits.
  const chosen = useRef<(() => void) | null>(null)
  const choose = (action: () => void) => (): void => {
    chosen.current = action
  }
  const onClosed = (event: Event): void => {
    if (!chosen.current) return
    event.preventDefault()
    surface.terminal.focus()
    chosen.current()
  }
  return (
    <ContextMenu.Content className="terminal-menu" onCloseAutoFocus={onClosed}>
      <ContextMenu.Item
        disabled={!surface.terminal.hasSelection()}
        onSelect={choose(() => surface.copy())}
      >
        Copy <kbd>{describeShortcut('copy', desktop.platform)}</kbd>
      </ContextMenu.Item>
      <ContextMenu.Item disabled={!surface.sink} onSelect={choose(() => surface.paste())}>
        Paste <kbd>{describeShortcut('paste', desktop.platform)}</kbd>
      </ContextMenu.Item>
      <ContextMenu.Item onSelect={choose(() => surface.terminal.selectAll())}>
        Select all
      </ContextMenu.Item>
    </ContextMenu.Content>
  )
}
