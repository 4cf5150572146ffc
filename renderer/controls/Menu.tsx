import { Ellipsis } from 'lucide-react'
import { DropdownMenu, Slot } from 'radix-ui'
import {
  type FocusEvent,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  useRef,
  useState,
} from 'react'
import { createPortal } from 'react-dom'
import { useView } from '../state/view'
import { IconButton } from './Button'
import './menu.css'

// A menu is mounted only while it is open. A grid has dozens, and each that is mounted takes time to
// draw and hears every key that is typed into a terminal.

export const { Item: MenuItem, Label: MenuLabel, Separator: MenuSeparator } = DropdownMenu

interface Opening {
  anchor: { left: number; top: number; width?: number; height?: number }
  /** The button that it hangs from, if any. */
  button?: HTMLElement
  /** What gets the focus back. */
  opener: Element | null
  byKey: boolean
}

interface MenuProps {
  /** Called only while it is open. */
  items(): ReactNode
  /** Once it has let go of the focus. */
  onClosed?(): void
}

interface OpenMenuProps extends MenuProps {
  opening: Opening
  label?: string
  close(): void
}

function OpenMenu({ opening, label, items, close, onClosed }: OpenMenuProps): ReactNode {
  const { anchor, button, opener, byKey } = opening
  const entered = useRef(false)
  const leftElsewhere = useRef(false)
  const enter = ({ currentTarget }: FocusEvent<HTMLElement>): void => {
    if (entered.current) return
    entered.current = true
    if (byKey) currentTarget.querySelector<HTMLElement>('.menu-item:not([data-disabled])')?.focus()
  }
  const giveFocusBack = (event: Event): void => {
    event.preventDefault()
    // An action may have given the focus to a dialog or a terminal, and there it stays.
    const moved = useView.getState().typing || document.activeElement !== document.body
    if (!moved && !leftElsewhere.current && opener instanceof HTMLElement) opener.focus()
    onClosed?.()
  }
  return createPortal(
    <DropdownMenu.Root open modal={false} onOpenChange={close}>
      <DropdownMenu.Trigger asChild>
        <span className="menu-anchor" style={anchor} aria-hidden />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content
        className="menu"
        aria-label={label}
        aria-labelledby={undefined}
        collisionPadding={8}
        {...(button
          ? { align: 'end', sideOffset: 4 }
          : { side: 'right', align: 'start', sideOffset: 2 })}
        onFocus={enter}
        onInteractOutside={(event) => {
          // A press on the button is the button's to answer.
          if (event.target instanceof Node && button?.contains(event.target)) event.preventDefault()
          else leftElsewhere.current = true
        }}
        onCloseAutoFocus={giveFocusBack}
      >
        {items()}
      </DropdownMenu.Content>
    </DropdownMenu.Root>,
    document.body,
  )
}

export function MenuButton({ label, ...menu }: MenuProps & { label: string }): ReactNode {
  const [opening, setOpening] = useState<Opening | null>(null)
  const toggle = (button: HTMLElement, byKey: boolean): void => {
    const { left, top, width, height } = button.getBoundingClientRect()
    const anchor = { left, top, width, height }
    setOpening(opening ? null : { anchor, button, opener: button, byKey })
  }
  return (
    <>
      <IconButton
        icon={Ellipsis}
        label={label}
        aria-haspopup="menu"
        aria-expanded={opening !== null}
        onClick={({ currentTarget, detail }) => toggle(currentTarget, detail === 0)}
        onKeyDown={(event) => {
          if (event.key !== 'ArrowDown') return
          event.preventDefault()
          toggle(event.currentTarget, true)
        }}
      />
      {opening && <OpenMenu {...{ opening, label, ...menu }} close={() => setOpening(null)} />}
    </>
  )
}

interface RightClickMenuProps extends MenuProps {
  children: ReactElement
  /** Prevents the event's default to show no menu. */
  onContextMenu?(event: MouseEvent): void
}

const RIGHT_BUTTON = 2

export function RightClickMenu(props: RightClickMenuProps): ReactNode {
  const { children, onContextMenu, ...menu } = props
  const [opening, setOpening] = useState<Opening | null>(null)
  const open = (event: MouseEvent): void => {
    onContextMenu?.(event)
    if (event.defaultPrevented) return
    event.preventDefault()
    const anchor = { left: event.clientX, top: event.clientY }
    setOpening({ anchor, opener: document.activeElement, byKey: event.button !== RIGHT_BUTTON })
  }
  return (
    <>
      <Slot.Root onContextMenu={open}>{children}</Slot.Root>
      {opening && <OpenMenu {...{ opening, ...menu }} close={() => setOpening(null)} />}
    </>
  )
}
