import { type RefCallback, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react'
import { messageOf } from '#shared/refusal'
import { loadFont } from './font'
import type { Theme } from './palette'
import { Surface } from './surface'

interface SurfaceProps {
  peer: string | null
  scrollback: number
  focused: boolean
  webgl: boolean
  theme: Theme
  onError(message: string): void
}

/** A surface in the element that is given the ref. It is null until its font has loaded. */
export function useSurface(props: SurfaceProps): [Surface | null, RefCallback<HTMLElement>] {
  const { peer, scrollback, focused, webgl, theme } = props
  const [element, setElement] = useState<HTMLElement | null>(null)
  const [surface, setSurface] = useState<Surface | null>(null)
  const onError = useEffectEvent(props.onError)
  const currentTheme = useEffectEvent(() => theme)

  useEffect(() => {
    if (!element) return
    let wanted = true
    let opened: Surface | undefined
    loadFont()
      .then((font) => {
        if (!wanted) return
        opened = new Surface(element, {
          peer,
          font,
          scrollback,
          theme: currentTheme(),
          onError: (text) => onError(text),
        })
        setSurface(opened)
      })
      .catch((error) => onError(messageOf(error)))
    return () => {
      wanted = false
      setSurface(null)
      opened?.dispose()
    }
  }, [element, peer, scrollback])

  useLayoutEffect(() => surface?.setTheme(theme), [surface, theme])
  useEffect(() => surface?.setFocused(focused), [surface, focused])
  useEffect(() => surface?.setWebgl(webgl), [surface, webgl])

  return [surface, setElement]
}
