import { type ReactNode, useState } from 'react'
import { DOCTRINE_FILE, FRAGMENTS_DIR, layerOf, type Scope } from '#shared/prompt/files'
import { Dialog } from '../controls/Dialog'
import { Choice, FieldGroup, TextField } from '../controls/Field'
import { FormButtons } from '../dialogs/FormButtons'
import { closeDialog } from '../state/view'
import { isTaken, moveFile } from './file-actions'
import { openFile, rootsIn, useEntry, usePrompts, useSubject } from './store'
import { editFile, moveDraft } from './sync'
import { readTypedName } from './typed-name'
import { LAYER_LABELS, reachOf, SCOPE_NAMES } from './wording'

interface NameDialogProps {
  /** The path of the file to rename. Without it, a file is made. */
  renamed?: string | undefined
  /** The path of a draft without a scope, which the new file begins with. */
  stranded?: string | undefined
  /** What the field starts with. */
  name?: string | undefined
  scope?: Scope | undefined
}

export function NameDialog(props: NameDialogProps): ReactNode {
  const entry = useEntry(props.renamed)
  const stranded = usePrompts((prompts) => prompts.drafts.get(props.stranded ?? ''))
  const peer = useSubject()
  const [typed, setTyped] = useState(entry?.name ?? props.name ?? '')
  const [chosen, setChosen] = useState(entry?.scope ?? props.scope)
  const [tried, setTried] = useState(false)
  const inLibrary = chosen === 'library'
  const roots = rootsIn(usePrompts()).filter(({ scope }) => (scope === 'library') === inLibrary)
  const root = roots.find(({ scope }) => scope === chosen) ?? roots.at(-1)
  if (!root) return null

  const { name, fault } = readTypedName(typed, root.scope)
  const path = `${root.dir}/${name}`
  const layer = typed.trim() && !inLibrary ? layerOf(name) : null
  const taken = path !== entry?.path && isTaken(path) ? `this scope has a ${name} already` : null
  const problem = fault ?? taken
  const submit = (): void => {
    setTried(true)
    if (problem) return
    closeDialog()
    if (entry) moveFile(entry, path)
    else {
      if (stranded) moveDraft(stranded, path)
      else editFile({ path, disk: null }, '')
      openFile(path, 0)
    }
  }
  const hint = layer
    ? `${name} goes into the layer ${LAYER_LABELS[layer]}.`
    : `${DOCTRINE_FILE} is the doctrine, ${FRAGMENTS_DIR}/NAME a fragment, and any other name a domain.`
  return (
    <Dialog
      title={entry ? `Rename ${entry.name}` : `New ${inLibrary ? 'library text' : 'prompt file'}`}
      onClose={closeDialog}
      onSubmit={submit}
      footer={<FormButtons verb={entry ? 'Rename' : 'Create'} busy={false} />}
    >
      {stranded && <p className="muted">It begins with your draft, which stays unapplied.</p>}
      <TextField
        data-autofocus
        label="Name"
        placeholder="STYLE.md"
        value={typed}
        hint={inLibrary ? null : hint}
        problem={tried && problem ? `Not possible: ${problem}.` : undefined}
        onChange={setTyped}
      />
      {!entry && roots.length > 1 && (
        <FieldGroup label="Scope">
          {roots.toReversed().map(({ scope }) => (
            <Choice
              key={scope}
              type="radio"
              name="scope"
              label={`In ${SCOPE_NAMES[scope]}`}
              hint={`Reaches ${reachOf(scope, peer?.name)}.`}
              checked={scope === root.scope}
              onChange={() => setChosen(scope)}
            />
          ))}
        </FieldGroup>
      )}
    </Dialog>
  )
}
