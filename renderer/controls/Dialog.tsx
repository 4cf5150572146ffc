import { CircleX, X } from 'lucide-react'
import { Dialog as Primitive } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import './dialog.css'

interface ModalProps {
  className: string
  onClose(): void
  /** A stray click beside a form must not throw away what was typed. */
  closeOnOutsideClick?: boolean
  children: ReactNode
}

/** Dialogs open from keys and menus, so focus returns to wherever it was, not to a trigger. */
export function Modal({
  className,
  onClose,
  closeOnOutsideClick,
  children,
}: ModalProps): ReactNode {
  const [opener] = useState(() => document.activeElement)
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="scrim" />
        <Primitive.Content
          className={`modal ${className}`}
          aria-describedby={undefined}
          onInteractOutside={(event) => closeOnOutsideClick || event.preventDefault()}
          onOpenAutoFocus={(event) => {
            if (!(event.target instanceof HTMLElement)) return
            const first = event.target.querySelector<HTMLElement>('[data-autofocus]')
            if (!first) return
            event.preventDefault()
            first.focus()
            if (first instanceof HTMLInputElement) first.select()
          }}
          onCloseAutoFocus={(event) => {
            event.preventDefault()
            const unclaimed = document.activeElement === document.body
            if (unclaimed && opener instanceof HTMLElement) opener.focus()
          }}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  )
}

interface DialogProps {
  title: string
  wide?: boolean
  /** Its children are two columns. */
  split?: boolean
  /** Shown above the buttons, where it is in view however far the form has scrolled. */
  error?: string | null
  footer?: ReactNode
  onSubmit?(): void
  onClose(): void
  children: ReactNode
}

export function Dialog(props: DialogProps): ReactNode {
  const { title, wide, split, error, footer, onSubmit, onClose, children } = props
  return (
    <Modal
      className={split ? 'dialog dialog-split' : wide ? 'dialog dialog-wide' : 'dialog'}
      onClose={onClose}
    >
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault()
          onSubmit?.()
        }}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.nativeEvent.isComposing) return
          if (event.ctrlKey || event.metaKey) {
            event.preventDefault()
            onSubmit?.()
          }
        }}
      >
        <Primitive.Title className="dialog-title">{title}</Primitive.Title>
        {/* One with no buttons is for reading, so keys must be able to scroll it. */}
        <div className="dialog-body" tabIndex={footer ? undefined : 0}>
          {children}
        </div>
        {error && (
          <p className="dialog-error" role="alert">
            <CircleX />
            {error}
          </p>
        )}
        {footer && <footer className="dialog-footer">{footer}</footer>}
        <Primitive.Close className="icon-button dialog-close" aria-label="Close">
          <X />
        </Primitive.Close>
      </form>
    </Modal>
  )
}
