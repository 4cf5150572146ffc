import { CornerUpLeft, Paperclip } from 'lucide-react'
import type { DragEvent, ReactNode } from 'react'
import { lastSegments } from '#shared/paths'
import { visibleText } from '#shared/visible-text'
import { desktop } from '../bridge'
import { IconButton } from '../controls/Button'
import { Chip, type Option, Picker } from '../controls/Picker'
import { DictateButton } from '../dictation/DictateButton'
import { toastError } from '../state/toasts'
import { pathOnDisk } from '../terminal/transfers'
import type { Writing } from './drafts'
import './letter.css'

interface LetterFieldsProps {
  writing: Writing
  /** Without these, the recipients are fixed. */
  addresses?: Option[] | undefined
  placeholder: string
  busy: boolean
  /** Ends the row of options, such as a Send button. */
  children?: ReactNode
}

/** The box in which mail is written, in the Mail tab and in the message dialog. */
export function LetterFields(props: LetterFieldsProps): ReactNode {
  const { writing, addresses, placeholder, busy, children } = props
  const { draft, change } = writing
  const attach = (paths: string[]): void =>
    change({ attachments: [...new Set([...draft.attachments, ...paths])] })
  const pick = async (): Promise<void> => {
    const path = await desktop.call('pick.file', { title: 'Attach a file' })
    if (path !== null) attach([path])
  }
  const take = (event: { preventDefault(): void }, files: FileList): void => {
    if (files.length === 0) return
    event.preventDefault()
    Promise.all([...files].map(pathOnDisk)).then(attach, toastError)
  }
  const offerDrop = (event: DragEvent): void => {
    if (event.dataTransfer.types.includes('Files')) event.preventDefault()
  }

  return (
    <fieldset
      className="letter"
      onDragOver={offerDrop}
      onDrop={(event) => take(event, event.dataTransfer.files)}
    >
      {addresses && (
        <div className="letter-to">
          <span className="muted">To</span>
          <Picker
            aria-label="To"
            placeholder="Peers, @role or @all"
            options={addresses}
            value={draft.to}
            onChange={(to) => change({ to })}
          />
        </div>
      )}
      <textarea
        data-autofocus
        className="input"
        aria-label="Message"
        spellCheck={false}
        placeholder={placeholder}
        readOnly={busy}
        value={draft.body}
        onChange={(event) => change({ body: event.target.value })}
        onPaste={(event) => {
          const { clipboardData } = event
          if (!clipboardData.getData('text/plain')) take(event, clipboardData.files)
        }}
      />
      <div className="letter-chips">
        {draft.answers && (
          <Chip
            icon={<CornerUpLeft />}
            label={`Result of “${visibleText(draft.answers.excerpt)}”`}
            onRemove={() => change({ answers: null })}
          />
        )}
        {draft.attachments.map((path) => (
          <Chip
            key={path}
            icon={<Paperclip />}
            label={lastSegments(path, 1)}
            title={path}
            onRemove={() =>
              change({ attachments: draft.attachments.filter((other) => other !== path) })
            }
          />
        ))}
      </div>
      <div className="letter-options">
        <input
          className="input"
          aria-label="Topic"
          placeholder="Topic"
          spellCheck={false}
          value={draft.topic}
          onChange={(event) => change({ topic: event.target.value })}
          // A topic is often typed first, and Enter there must not send half a letter.
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
        <IconButton
          icon={Paperclip}
          label="Attach a file"
          onClick={() => pick().catch(toastError)}
        />
        <DictateButton onText={writing.append} />
        <label>
          <input
            type="checkbox"
            checked={draft.wantsResult}
            onChange={(event) => change({ wantsResult: event.target.checked })}
          />
          Ask for a result
        </label>
        {children}
      </div>
    </fieldset>
  )
}
