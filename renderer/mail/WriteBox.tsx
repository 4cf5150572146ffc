import { CircleX } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Message } from '#shared/message'
import { messageOf } from '#shared/refusal'
import { desktop } from '../bridge'
import { Button } from '../controls/Button'
import type { Option } from '../controls/Picker'
import type { Writing } from './drafts'
import { LetterFields } from './LetterFields'
import { WRITE_BOX_ID } from './store'

interface WriteBoxProps {
  writing: Writing
  addresses?: Option[] | undefined
  placeholder: string
  onSent(sent: Message[]): void
}

export function WriteBox({ onSent, ...fields }: WriteBoxProps): ReactNode {
  const { draft, send } = fields.writing
  const [busy, setBusy] = useState(false)
  const [refused, setRefused] = useState<{ draft: string; reason: string } | null>(null)
  const submit = async (): Promise<void> => {
    if (busy) return
    setBusy(true)
    setRefused(null)
    await send().then(onSent, (error: unknown) =>
      setRefused({ draft: draft.key, reason: messageOf(error) }),
    )
    setBusy(false)
  }
  return (
    <form
      id={WRITE_BOX_ID}
      className="write-box"
      aria-label="Write"
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={({ key, ctrlKey, metaKey, nativeEvent }) => {
        if (key === 'Enter' && (ctrlKey || metaKey) && !nativeEvent.isComposing) void submit()
      }}
    >
      {refused?.draft === draft.key && (
        <p className="dialog-error" role="alert">
          <CircleX />
          Not sent. {refused.reason}
        </p>
      )}
      <LetterFields {...fields} busy={busy}>
        <kbd>{desktop.platform === 'mac' ? '⌘↩' : 'Ctrl+Enter'}</kbd>
        <Button tone="primary" aria-disabled={busy} onClick={submit}>
          Send
        </Button>
      </LetterFields>
    </form>
  )
}
