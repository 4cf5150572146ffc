import { type RefCallback, useCallback } from 'react'
import { create } from 'zustand'
import { desktop } from '../bridge'
import { useView } from './view'

/** A sliver of a pane at the edge of the grid shows nothing of what its peer does. */
const ENOUGH = 0.5

interface OnScreen {
  /** False while the window is in the tray. */
  windowShown: boolean
  /** The elements that are in sight, each with the id of the peer that it shows. */
  panes: ReadonlyMap<Element, string>
}

export const useOnScreen = create<OnScreen>(() => ({ windowShown: true, panes: new Map() }))

export function peersOnScreen(): string[] {
  const { windowShown, panes } = useOnScreen.getState()
  return windowShown && !useView.getState().dialog ? [...new Set(panes.values())] : []
}

/** A ref for an element that shows a peer's pane. */
export function useSighting(peer: string): RefCallback<HTMLElement> {
  return useCallback(
    (element: HTMLElement) => {
      const report = (inSight: boolean): void => {
        const panes = new Map(useOnScreen.getState().panes)
        if (inSight) panes.set(element, peer)
        else panes.delete(element)
        useOnScreen.setState({ panes })
      }
      const observer = new IntersectionObserver(
        (entries) => report((entries.at(-1)?.intersectionRatio ?? 0) >= ENOUGH),
        { threshold: ENOUGH },
      )
      observer.observe(element)
      return () => {
        observer.disconnect()
        report(false)
      }
    },
    [peer],
  )
}

/** The main process knows whether the window is shown, and the page what is in it. */
export function followOnScreen(): void {
  const setShown = (windowShown: boolean): void => useOnScreen.setState({ windowShown })
  desktop.on('window.shown', ({ shown }) => setShown(shown))
  void desktop.call('window.isShown', {}).then(setShown)

  let told = ''
  const tell = (): void => {
    const onScreen = peersOnScreen()
    if (onScreen.join() === told) return
    told = onScreen.join()
    desktop.signal('view.changed', { onScreen })
  }
  for (const store of [useOnScreen, useView]) store.subscribe(tell)
}
