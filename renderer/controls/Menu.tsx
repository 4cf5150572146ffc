import { Ellipsis } from 'lucide-react'
import { DropdownMenu, Slot } from 'radix-ui'
import {
  type FocusEvent,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useEffectEvent,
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

/** The menu stays where it opened, and must not come to hang from another peer's button. */
function useCloseOnceMoved({ anchor, button }: Opening, close: () => void): void {
  const look = useEffectEvent(() => {
    const now = button?.getBoundingClientRect()
    if (now && (now.left !== anchor.left || now.top !== anchor.top)) close()
  })
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['scroll', 'resize'])
      window.addEventListener(type, () => look(), { capture: true, signal: listening.signal })
    return () => listening.abort()
  }, [])
}

function OpenMenu({ opening, label, items, close, onClosed }: OpenMenuProps): ReactNode {
  const { anchor, button, opener, byKey } = opening
  const entered = useRef(false)
  const leftElsewhere = useRef(false)
  // A terminal keeps `typing` set while its own menu is open.
  const [wasTyping] = useState(() => useView.getState().typing)
  useCloseOnceMoved(opening, close)
  const enter = ({ currentTarget }: FocusEvent<HTMLElement>): void => {
    if (entered.current) return
    entered.current = true
    if (byKey) currentTarget.querySelector<HTMLElement>('.menu-item:not([data-disabled])')?.focus()
  }
  const giveFocusBack = (event: Event): void => {
    event.preventDefault()
    // An action may have given the focus to a dialog or a terminal, and there it stays.
    const toTerminal = useView.getState().typing && !wasTyping
    const moved = toTerminal || document.activeElement !== document.body
    if (!moved && !leftElsewhere.current && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true })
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
        onContextMenu={(event) => {
          // React would bubble it to the row around the button, whose menu is the current peer's.
          event.preventDefault()
          event.stopPropagation()
        }}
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
      {opening && (
        <OpenMenu {...menu} opening={opening} label={label} close={() => setOpening(null)} />
      )}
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
      {opening && <OpenMenu {...menu} opening={opening} close={() => setOpening(null)} />}
    </>
  )
}
