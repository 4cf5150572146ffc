import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { messageOf } from '#shared/refusal'
import { PAIR_FRAGMENT } from '#shared/web'
import icon from '../../assets/icon.svg'
import { Button } from '../controls/Button'
import { TextField } from '../controls/Field'
import { pairWith, useCredential } from './credential'

/** The code of the link that was opened. It leaves the address at once, and so the history. */
export const useOfferedCode = create(() => ({ code: '' }))

function takeCode(): void {
  if (!location.hash.startsWith(PAIR_FRAGMENT)) return
  useOfferedCode.setState({ code: location.hash.slice(PAIR_FRAGMENT.length) })
  history.replaceState(null, '', location.pathname)
}
takeCode()
window.addEventListener('hashchange', takeCode)

function guessName(): string {
  return /iPhone|iPad|Android/.exec(navigator.userAgent)?.[0] ?? 'Browser'
}

/** Pairing takes a tap, so that an app that only previews the link does not use the code up. */
export function PairScreen(): ReactNode {
  const { revoked, token } = useCredential()
  const [code, setCode] = useState(useOfferedCode.getState().code)
  const [name, setName] = useState(guessName)
  const [problem, setProblem] = useState<string>()
  const [busy, setBusy] = useState(false)
  const leave = (): void => useOfferedCode.setState({ code: '' })
  const submit = async (): Promise<void> => {
    setBusy(true)
    await pairWith(code, name.trim() || guessName()).then(
      // What an earlier pairing saw, and its connection, must not outlast it.
      () => (token || revoked ? location.reload() : leave()),
      (error: unknown) => setProblem(messageOf(error)),
    )
    setBusy(false)
  }
  return (
    <main className="phone phone-pair">
      <form
        onSubmit={(event) => {
          event.preventDefault()
          if (!busy) void submit()
        }}
      >
        <img src={icon} alt="" width={64} height={64} />
        <h1 className="phone-welcome">
          {revoked ? 'This device is no longer paired' : 'Pair with Muster'}
        </h1>
        <p className="muted">
          The window shows a code under Settings, Routers. So does <code>muster device pair</code>.
        </p>
        <TextField
          mono
          label="Code"
          autoCapitalize="characters"
          autoComplete="one-time-code"
          maxLength={30}
          value={code}
          problem={problem}
          onChange={setCode}
        />
        <TextField
          label="Name of this device"
          hint="The audit trail shows it beside what you decide here."
          maxLength={60}
          value={name}
          onChange={setName}
        />
        <Button type="submit" tone="primary" disabled={!code.trim()} aria-disabled={busy}>
          Pair
        </Button>
        {token && <Button onClick={leave}>Keep the current pairing</Button>}
      </form>
    </main>
  )
}
