import { type KeyboardEvent, type RefObject, useEffect, useRef } from 'react'
import { useView } from '../state/view'
import type { FileAction } from './file-actions'
import { openFile } from './store'

// The stack and the library answer to the same keys.

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 }

export function stepRows(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-source]')]
  const from = event.target instanceof HTMLElement ? rows.indexOf(event.target) : -1
  const step = STEPS[event.key]
  if (from < 0 || !step || event.altKey) return
  event.preventDefault()
  rows[from + step]?.focus()
  rows[from + step]?.click()
}

export function runRowKey(event: KeyboardEvent, path: string, actions: FileAction[]): void {
  const pressed = event.altKey ? `Alt+${event.key}` : event.key.replace('Backspace', 'Delete')
  const run =
    pressed === 'Enter' ? () => openFile(path, 0) : actions.find(({ key }) => key === pressed)?.run
  if (!run) return
  event.preventDefault()
  run()
}

/** A file that has moved is a new row, and the keyboard follows it there. */
export function useFocusOnArrival(current: boolean): RefObject<HTMLButtonElement | null> {
  const button = useRef<HTMLButtonElement>(null)
  const covered = useView((view) => view.dialog !== null)
  const isNew = useRef(true)
  useEffect(() => {
    if (covered) return
    if (isNew.current && current && document.activeElement === document.body)
      button.current?.focus()
    isNew.current = false
  }, [current, covered])
  return button
}
