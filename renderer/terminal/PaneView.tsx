import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react'
import { HISTORY_LINES } from '#shared/pane'
import type { Peer } from '#shared/peer'
import { useClient } from '../bridge'
import type { Theme } from '../theme/theme'
import { useFont } from './font'
import { PaneSession } from './pane-session'
import { SearchBar } from './SearchBar'
import { TerminalFrame } from './TerminalFrame'
import { useSurface } from './use-surface'

/** Tiles come and go as the grid scrolls, and each time their history is sent and parsed again. */
const TILE_HISTORY_LINES = 500

interface PaneViewProps {
  peer: Peer
  mode: 'tile' | 'full'
  focused: boolean
  fontSize: number
  theme: Theme
  searching: boolean
  onSearchClose(): void
  onError(message: string): void
}

/** A peer's tmux pane. It fills its parent. */
export function PaneView(props: PaneViewProps): ReactElement {
  return <Pane key={`${props.peer.id} ${props.mode}`} {...props} />
}

function Pane(props: PaneViewProps): ReactElement {
  const { mode, focused, fontSize, theme, searching, onSearchClose, onError } = props
  const peer = props.peer.id
  const history = mode === 'full' ? HISTORY_LINES : TILE_HISTORY_LINES
  const client = useClient()
  // WebGL's cells are narrower than the DOM's, so a tile's text would jump under the click.
  const webgl = focused && mode === 'full'
  const font = useFont()
  const [element, ref] = useState<HTMLElement | null>(null)
  const [session, setSession] = useState<PaneSession | null>(null)
  const currentFontSize = useEffectEvent(() => fontSize)

  useLayoutEffect(() => {
    if (!element || !font) return
    const options = { peer, mode, history, font, fontSize: currentFontSize() }
    const opened = new PaneSession(element, options)
    setSession(opened)
    return () => opened.dispose()
  }, [element, font, peer, mode, history])
  useLayoutEffect(() => (client ? session?.connect(client) : undefined), [session, client])
  const surface = useSurface(session && element, {
    peer,
    focused,
    webgl,
    theme,
    onError,
    scrollback: history,
    shape: () => session?.shape ?? { fontSize },
    opened: (opened) => session?.show(opened),
  })
  useEffect(() => session?.setFontSize(fontSize), [session, fontSize])
  useEffect(
    () => (focused && surface ? session?.focused() : undefined),
    [session, surface, focused],
  )

  return (
    <TerminalFrame name={props.peer.name} kind={mode} surface={surface} screenRef={ref}>
      {searching && surface && (
        <SearchBar
          surface={surface}
          theme={theme}
          placeholder={mode === 'full' ? 'Find' : `Find in the last ${history} lines`}
          onClose={onSearchClose}
        />
      )}
    </TerminalFrame>
  )
}
