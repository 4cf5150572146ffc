import { useEffect, useSyncExternalStore } from 'react'
import type { Heading } from '#shared/message'
import { isUnread } from '#shared/unread'
import { useOnScreen } from '../state/on-screen'
import { useView } from '../state/view'
import { markRead } from './store'

/** A message that only flies past, under the wheel or an arrow key, has not been read. */
const DWELL_MS = 400

function onFocusChange(listener: () => void): () => void {
  window.addEventListener('focus', listener)
  window.addEventListener('blur', listener)
  return () => {
    window.removeEventListener('focus', listener)
    window.removeEventListener('blur', listener)
  }
}

/** Marks the owner's mail read once it has stayed in sight, in a window that has the focus. */
export function useMarkRead(inSight: Heading[]): void {
  const focused = useSyncExternalStore(onFocusChange, () => document.hasFocus())
  const shown = useOnScreen((screen) => screen.windowShown)
  const covered = useView((view) => view.dialog !== null)
  const seen = focused && shown && !covered ? inSight.filter(isUnread) : []
  useEffect(() => {
    if (seen.length === 0) return
    const timer = setTimeout(markRead, DWELL_MS, seen)
    return () => clearTimeout(timer)
  }, [seen.map(({ id }) => id).join()])
}
