import { type ReactNode, useState } from 'react'
import { DOCTRINE_FILE } from '#shared/prompt/files'
import { Button } from '../../controls/Button'
import { Dialog } from '../../controls/Dialog'
import { Field, TextField } from '../../controls/Field'
import { inOwnersOrder } from '../../peers/order'
import { usePrompted } from '../../state/fleet'
import { usePromptQuery } from '../../state/query'
import { hostOfPeer } from '../../state/reach'
import { closeDialog } from '../../state/view'
import { textOf } from '../entries'
import { proposeChange, useEntry } from '../store'
import { readTypedName } from '../typed-name'
import { placementOf } from './placement'

/** Where a library text is to go, and under which name. The preview follows. */
export function UseDialog(props: { path: string; peer: string | null }): ReactNode {
  const entry = useEntry(props.path)
  const peers = inOwnersOrder(usePrompted())
  const [peer, setPeer] = useState(props.peer)
  const [typed, setTyped] = useState(entry?.name ?? '')
  const { value, error } = usePromptQuery(peer ?? '', (client) =>
    client.call('prompt.open', { peer }),
  )
  const { name, fault } = readTypedName(typed, peer ? 'peer' : 'global')
  const placement =
    entry && value && !fault ? placementOf(textOf(entry), name, value.sources) : null
  const owner = peers.find(({ id }) => id === peer)?.name ?? 'The global scope'
  const problem = {
    none: fault ? `Not possible: ${fault}.` : undefined,
    same: `${owner} has this very text already.`,
    other: `${owner} has another ${name}. Choose a new name, or see what replacing it would change.`,
  }[placement?.occupant ?? 'none']
  const free = placement?.occupant === 'none'

  return (
    <Dialog
      title={`Use ${entry?.name ?? 'a library text'}`}
      error={error}
      onClose={closeDialog}
      onSubmit={() => free && proposeChange(placement.change, hostOfPeer(peer))}
      footer={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          {placement?.occupant === 'other' && (
            <Button onClick={() => proposeChange(placement.change, hostOfPeer(peer))}>
              Replace…
            </Button>
          )}
          <Button type="submit" tone="primary" aria-disabled={!free}>
            Preview…
          </Button>
        </>
      }
    >
      <Field label="For" hint="It gets a copy, which later edits in the library leave alone.">
        {(attributes) => (
          <select
            data-autofocus
            value={peer ?? ''}
            onChange={(event) => setPeer(event.target.value || null)}
            {...attributes}
          >
            <option value="">Global scope</option>
            {peers.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        )}
      </Field>
      <TextField
        label="Name"
        value={typed}
        hint={`Name it ${DOCTRINE_FILE} to make it the doctrine.`}
        problem={problem}
        onChange={setTyped}
      />
    </Dialog>
  )
}
