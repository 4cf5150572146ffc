import { type ReactNode, useRef, useState } from 'react'
import { MessageBody } from '#shared/message'
import type { Peer } from '#shared/peer'
import { parseOrRefuse } from '#shared/refusal'
import { engine } from '../bridge'
import { Dialog } from '../controls/Dialog'
import { TextAreaField } from '../controls/Field'
import { nameOf } from '../peers/actions'
import { toast } from '../state/toasts'
import { closeDialog } from '../state/view'
import { FormButtons } from './FormButtons'
import { useSubmission } from './use-submission'

export function MessageDialog({ peers }: { peers: Peer[] }): ReactNode {
  const [text, setText] = useState('')
  const { busy, error, submit } = useSubmission()
  // A second try after an error must not reach the same peer twice.
  const reached = useRef(new Set<string>())
  const send = async (): Promise<void> => {
    const body = parseOrRefuse(MessageBody, text)
    for (const { id } of peers) {
      if (!reached.current.has(id)) await engine.call('mail.send', { to: [id], body })
      reached.current.add(id)
    }
    toast('confirmation', `Message queued for ${nameOf(peers)}.`)
  }
  return (
    <Dialog
      title={`Message ${nameOf(peers)}`}
      error={error}
      onClose={closeDialog}
      onSubmit={() => submit(send)}
      footer={<FormButtons verb="Send" busy={busy} />}
    >
      <TextAreaField
        data-autofocus
        label="Message"
        hint="It is delivered when that is safe, and wakes a sleeping peer."
        style={{ minHeight: 110 }}
        value={text}
        onChange={setText}
      />
    </Dialog>
  )
}
