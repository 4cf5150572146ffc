import { type ReactNode, useState } from 'react'
import { GuardedButton } from '../approvals/GuardedButton'
import { engine, useClient } from '../bridge'
import { Button } from '../controls/Button'
import { toastError } from '../state/toasts'
import type { Surface } from '../terminal/surface'

/** A name, what the key shows, and its bytes. */
const KEYS = [
  ['Esc', 'Esc', '\x1b'],
  ['Tab', 'Tab', '\t'],
  ['Control C', '^C', '\x03'],
  ['Left', '←', '\x1b[D'],
  ['Up', '↑', '\x1b[A'],
  ['Down', '↓', '\x1b[B'],
  ['Right', '→', '\x1b[C'],
  ['Backspace', '⌫', '\x7f'],
] as const

interface KeyRowProps {
  peer: string
  surface: Surface | null
  /** Why no key can be sent now. */
  obstacle: string | null
  /** Changes when a request appears in the pane, where Enter would approve it. */
  asking: string
}

/** Text goes without Enter, which would approve a dialog that opened while it was being written. */
export function KeyRow({ peer, surface, obstacle, asking }: KeyRowProps): ReactNode {
  const client = useClient()
  const [text, setText] = useState('')
  const press = (bytes: string): void => {
    const keys = surface?.terminal.modes.applicationCursorKeysMode ? bytes.replace('[', 'O') : bytes
    surface?.terminal.scrollToBottom()
    client?.type(peer, new TextEncoder().encode(keys))
  }
  return (
    <>
      {obstacle && <p className="field-hint">{obstacle}</p>}
      <fieldset
        className="phone-keys"
        aria-label="Keys"
        disabled={obstacle !== null}
        // The text field keeps the focus, and so the phone its keyboard.
        onMouseDown={(event) => event.preventDefault()}
      >
        {KEYS.map(([name, face, bytes]) => (
          <Button key={name} aria-label={name} onClick={() => press(bytes)}>
            {face}
          </Button>
        ))}
        <GuardedButton
          tone="plain"
          blocked={obstacle !== null}
          scene={asking}
          onPress={() => press('\r')}
        >
          Enter
        </GuardedButton>
      </fieldset>
      <form
        className="phone-write"
        onSubmit={(event) => {
          event.preventDefault()
          if (!text || obstacle) return
          surface?.terminal.scrollToBottom()
          setText('')
          engine.call('pane.paste', { peer, text }).catch((error: unknown) => {
            setText((since) => text + since)
            toastError(error)
          })
        }}
      >
        <input
          className="input"
          aria-label="Text to type"
          placeholder="Text to type, without Enter"
          autoCapitalize="none"
          autoCorrect="off"
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" disabled={!text || obstacle !== null}>
          Type
        </Button>
      </form>
    </>
  )
}
