import type { MouseEvent, ReactNode } from 'react'
import { desktop } from '../bridge'
import { toastError } from '../state/toasts'

/** What is clicked is the address itself, so a label cannot pose as another one. */
export function WebLink({ url, label }: { url: string; label: ReactNode }): ReactNode {
  const open = (event: MouseEvent): void => {
    event.preventDefault()
    desktop.call('browser.open', { url }).catch(toastError)
  }
  const address = (
    <a href={url} onClick={open} draggable={false}>
      {url}
    </a>
  )
  return label ? (
    <>
      {label} ({address})
    </>
  ) : (
    address
  )
}
