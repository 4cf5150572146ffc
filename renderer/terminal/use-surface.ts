import { useEffect, useEffectEvent, useLayoutEffect, useState } from 'react'
import { messageOf } from '#shared/refusal'
import type { Theme } from '../theme/theme'
import { useFont } from './font'
import { type Shape, Surface } from './surface'

interface SurfaceProps {
  peer: string | null
  scrollback: number
  focused: boolean
  webgl: boolean
  theme: Theme
  /** How it will most likely be shown. Each later change makes xterm.js measure and style anew. */
  shape(): Shape
  /** Called before anything else can happen to it. */
  opened?(surface: Surface): void
  onError(message: string): void
}

/** A surface in the element. It is null until there is one, and its font has loaded. */
export function useSurface(element: HTMLElement | null, props: SurfaceProps): Surface | null {
  const { peer, scrollback, focused, webgl, theme } = props
  const font = useFont()
  const [surface, setSurface] = useState<Surface | null>(null)
  const onError = useEffectEvent(props.onError)
  const onOpened = useEffectEvent((opened: Surface) => props.opened?.(opened))
  const current = useEffectEvent(() => ({ theme, shape: props.shape() }))

  useLayoutEffect(() => {
    if (!element || !font) return
    let wanted = true
    let opened: Surface | undefined
    const options = { peer, font, scrollback, ...current() }
    // What views have asked of the engine leaves first, so that it works while xterm.js is built.
    Promise.resolve()
      .then()
      .then(() => {
        if (!wanted) return
        opened = new Surface(element, { ...options, onError: (text) => onError(text) })
        onOpened(opened)
        setSurface(opened)
      })
      .catch((error) => onError(messageOf(error)))
    return () => {
      wanted = false
      setSurface(null)
      opened?.dispose()
    }
  }, [element, font, peer, scrollback])

  useLayoutEffect(() => surface?.setTheme(theme), [surface, theme])
  useEffect(() => surface?.setFocused(focused), [surface, focused])
  useEffect(() => surface?.setWebgl(webgl), [surface, webgl])

  return surface
}
