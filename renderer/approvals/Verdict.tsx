import { type ReactNode, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { Button } from '../controls/Button'
import { keyed } from './card-keys'

export interface DenyWords {
  verb: string
  field: string
  hint: string
}

export const DENY: DenyWords = {
  verb: 'Deny',
  field: 'Reason',
  hint: 'Tell it why, or what to do instead (optional)',
}

interface VerdictProps {
  allow: ReactNode
  words: DenyWords
  blocked: boolean
  onDeny(decision: { verdict: 'deny'; reason?: string }): void
  onDenying?(denying: boolean): void
  /** At the far end of the row. */
  children?: ReactNode
}

/** The focus brings only the field into view, and not the buttons below it. */
function reveal(form: HTMLFormElement | null): void {
  form?.scrollIntoView({ block: 'nearest' })
}

/** The row of buttons, which gives way to a field for the reason when the owner denies. */
export function Verdict(props: VerdictProps): ReactNode {
  const { allow, words, blocked, onDeny, onDenying, children } = props
  const denyButton = useRef<HTMLButtonElement>(null)
  const [reason, setReason] = useState<string | null>(null)
  const setDenying = (denying: boolean): void => {
    setReason(denying ? '' : null)
    onDenying?.(denying)
  }
  if (reason === null) {
    return (
      <div className="card-buttons">
        {allow}
        <Button
          ref={denyButton}
          {...keyed('deny')}
          disabled={blocked}
          onClick={(event) => event.detail <= 1 && setDenying(true)}
        >
          {words.verb}…
        </Button>
        <span className="spacer" />
        {children}
      </div>
    )
  }

  const deny = (): void =>
    onDeny({ verdict: 'deny', ...(reason.trim() && { reason: reason.trim() }) })
  const cancel = (): void => {
    flushSync(() => setDenying(false))
    denyButton.current?.focus()
  }
  return (
    <form
      ref={reveal}
      className="card-deny"
      onKeyDown={(event) => {
        if (event.key === 'Escape' && !event.nativeEvent.isComposing) cancel()
      }}
    >
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the owner has just asked for this field
        autoFocus
        className="input"
        aria-label={words.field}
        placeholder={words.hint}
        maxLength={10_000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          if (!blocked) deny()
        }}
      />
      <div className="card-buttons">
        <Button tone="danger" disabled={blocked} onClick={deny}>
          {words.verb}
        </Button>
        <Button onClick={cancel}>Cancel</Button>
      </div>
    </form>
  )
}
