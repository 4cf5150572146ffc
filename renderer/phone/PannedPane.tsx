import '@xterm/xterm/css/xterm.css'
import '../terminal/terminal.css'
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react'
import { MIN_PANE } from '#shared/pane'
import type { Peer } from '#shared/peer'
import { useClient } from '../bridge'
import { toast } from '../state/toasts'
import { muteReplies } from '../terminal/mute-replies'
import { feedPane } from '../terminal/pane-feed'
import type { Surface } from '../terminal/surface'
import { useSurface } from '../terminal/use-surface'
import { useTheme } from '../theme/theme'
import { Panning } from './panning'

const HISTORY_LINES = 1000
const FONT_SIZE = 11

interface PannedPaneProps {
  peer: Peer
  /** Shrunk to the width of the screen. */
  fitted: boolean
  onSurface(surface: Surface | null): void
}

/** A pane at the size that it has. It never asks for another, so a finger moves over it. */
export function PannedPane({ peer: { id, name }, fitted, onSurface }: PannedPaneProps): ReactNode {
  const client = useClient()
  const frame = useRef<HTMLElement>(null)
  const [element, ref] = useState<HTMLElement | null>(null)
  const [size, setSize] = useState(MIN_PANE)
  const [live, setLive] = useState(false)
  const [panning, setPanning] = useState<Panning | null>(null)
  const surface = useSurface(element, {
    peer: null,
    focused: false,
    webgl: false,
    scrollback: HISTORY_LINES,
    theme: useTheme(),
    shape: () => ({ fontSize: FONT_SIZE }),
    opened: ({ terminal }) => muteReplies(terminal.parser),
    onError: (message) => toast('error', message),
  })
  useEffect(() => onSurface(surface), [surface, onSurface])

  useEffect(() => {
    if (!client || !surface) return
    const watch = client.watch(id, HISTORY_LINES, (one) =>
      feedPane(surface.terminal, one, {
        parsed: (bytes) => watch.acknowledge(bytes),
        resized: (runs) => {
          setSize({ cols: surface.terminal.cols, rows: surface.terminal.rows })
          setLive(runs)
        },
      }),
    )
    return () => {
      watch.close()
      setLive(false)
    }
  }, [client, surface, id])

  useLayoutEffect(() => {
    if (!surface || !frame.current) return
    const opened = new Panning(frame.current, surface, FONT_SIZE)
    setPanning(opened)
    return () => opened.dispose()
  }, [surface])
  useLayoutEffect(() => panning?.lay(fitted), [panning, fitted, size])

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by the keyboard
    <section ref={frame} className="phone-pane" aria-label={`Pane of ${name}`} tabIndex={0}>
      <div className="phone-pane-sheet">
        <div ref={ref} className="terminal-screen" data-terminal={name} data-live={live} inert />
      </div>
    </section>
  )
}
