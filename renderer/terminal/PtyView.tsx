import { type ReactElement, useEffect, useEffectEvent, useState } from 'react'
import type { PtyKind } from '#shared/desktop'
import { HISTORY_LINES } from '#shared/pane'
import type { Peer } from '#shared/peer'
import type { Theme } from '../theme/theme'
import { PtySession } from './pty-session'
import { TerminalFrame } from './TerminalFrame'
import { useSurface } from './use-surface'

interface PtyViewProps {
  peer: Peer
  kind: PtyKind
  focused: boolean
  fontSize: number
  theme: Theme
  onError(message: string): void
}

/** A true `tmux attach`, or a shell in the peer's folder. Its process ends with the view. */
export function PtyView(props: PtyViewProps): ReactElement {
  const [attempt, setAttempt] = useState(0)
  const key = `${props.peer.id} ${props.kind} ${attempt}`
  return <Pty key={key} {...props} onReopen={() => setAttempt(attempt + 1)} />
}

function describeEnd(kind: PtyKind, end: number | string): string {
  if (typeof end === 'string') return end
  const what = kind === 'attach' ? 'tmux detached' : 'The shell ended'
  return end === 0 ? `${what}.` : `${what} with status ${end}.`
}

function Pty(props: PtyViewProps & { onReopen(): void }): ReactElement {
  const { kind, focused, fontSize, theme, onError, onReopen } = props
  const peer = props.peer.id
  const [element, ref] = useState<HTMLElement | null>(null)
  const surface = useSurface(element, {
    peer,
    scrollback: HISTORY_LINES,
    focused,
    theme,
    onError,
    webgl: focused,
    shape: () => ({ fontSize }),
  })
  const [session, setSession] = useState<PtySession | null>(null)
  const [ended, setEnded] = useState<string | null>(null)
  const currentFontSize = useEffectEvent(() => fontSize)

  useEffect(() => {
    if (!surface) return
    const onEnd = (end: number | string): void => setEnded(describeEnd(kind, end))
    const options = { program: { peer, kind }, fontSize: currentFontSize(), onEnd }
    const opened = new PtySession(surface, options)
    setSession(opened)
    return () => opened.dispose()
  }, [surface, peer, kind])
  useEffect(() => session?.setFontSize(fontSize), [session, fontSize])

  return (
    <TerminalFrame name={props.peer.name} kind={kind} surface={surface} screenRef={ref}>
      {ended && (
        <div className="terminal-ended" role="status">
          <span>{ended}</span>
          <button type="button" onClick={onReopen}>
            {kind === 'attach' ? 'Attach again' : 'New shell'}
          </button>
        </div>
      )}
    </TerminalFrame>
  )
}
