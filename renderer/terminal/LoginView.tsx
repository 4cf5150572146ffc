import { type ReactElement, useEffect, useEffectEvent, useState } from 'react'
import { useTheme } from '../theme/theme'
import { PtySession } from './pty-session'
import { TerminalFrame } from './TerminalFrame'
import { useSurface } from './use-surface'

const FONT_SIZE = 12
const SCROLLBACK = 200

interface LoginViewProps {
  target: string
  onLogin(): void
  onError(message: string): void
}

/** ssh's own questions: a host's key, a passphrase, a password or a code. */
export function LoginView({ target, onLogin, onError }: LoginViewProps): ReactElement {
  const [element, ref] = useState<HTMLElement | null>(null)
  const surface = useSurface(element, {
    peer: null,
    scrollback: SCROLLBACK,
    focused: true,
    webgl: false,
    onError,
    theme: useTheme(),
    shape: () => ({ fontSize: FONT_SIZE }),
  })
  const onEnd = useEffectEvent((end: number | string) => {
    if (end === 0) onLogin()
    else onError(typeof end === 'string' ? end : 'ssh did not log in. Its reason is above.')
  })
  useEffect(() => {
    if (!surface) return
    const session = new PtySession(surface, { program: { target }, fontSize: FONT_SIZE, onEnd })
    return () => session.dispose()
  }, [surface, target])
  return <TerminalFrame name="ssh" kind="login" surface={surface} screenRef={ref} />
}
