import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { HISTORY_LINES } from '#shared/pane'
import type { Frame } from '#shared/recording/clip'
import { useFleet } from '../state/fleet'
import { toastError } from '../state/toasts'
import { PaneFit } from '../terminal/pane-fit'
import { TerminalFrame } from '../terminal/TerminalFrame'
import { useSurface } from '../terminal/use-surface'
import { useTheme } from '../theme/theme'
import { Projector } from './projector'

interface ReplayScreenProps {
  name: string
  frames: Frame[]
  time: number
}

/** A terminal that is joined to nothing: it has no links, and what it would send goes nowhere. */
export function ReplayScreen({ name, frames, time }: ReplayScreenProps): ReactNode {
  const fontSize = useFleet((fleet) => fleet.settings.fontSize)
  const [element, screenRef] = useState<HTMLElement | null>(null)
  const surface = useSurface(element, {
    peer: null,
    scrollback: HISTORY_LINES,
    focused: false,
    webgl: false,
    theme: useTheme(),
    shape: () => ({ fontSize }),
    onError: toastError,
  })
  const [parts, setParts] = useState<{ fit: PaneFit; projector: Projector } | null>(null)
  const currentFontSize = useEffectEvent(() => fontSize)

  useEffect(() => {
    if (!surface) return
    const fit = new PaneFit(surface, currentFontSize())
    const projector = new Projector(surface.terminal, frames, () => fit.fit())
    setParts({ fit, projector })
    return () => {
      setParts(null)
      projector.dispose()
      fit.dispose()
    }
  }, [surface, frames])
  useEffect(() => parts?.fit.prefer(fontSize), [parts, fontSize])
  useEffect(() => parts?.projector.show(time), [parts, time])

  return (
    <TerminalFrame name={name} kind="replay" surface={surface} screenRef={screenRef}>
      {null}
    </TerminalFrame>
  )
}
