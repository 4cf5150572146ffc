import { ArrowLeftRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Peer } from '#shared/peer'
import { composePrompt } from '#shared/prompt/compose'
import { promptDiff } from '#shared/unified-diff'
import { IconButton } from '../../controls/Button'
import { Dialog } from '../../controls/Dialog'
import { inOwnersOrder } from '../../peers/order'
import { usePrompted } from '../../state/fleet'
import { usePromptQuery } from '../../state/query'
import { closeDialog } from '../../state/view'
import { PromptDiff } from '../PromptDiff'
import { FileTable } from './FileTable'
import { fileRows } from './file-rows'
import './compare.css'

/** Starts on the first two of `peers`. The fleet's order fills in for those that are missing. */
export function CompareDialog({ peers: proposed }: { peers: string[] }): ReactNode {
  const peers = inOwnersOrder(usePrompted())
  const [chosen, setChosen] = useState(proposed)
  const [first, second] = new Set([
    ...chosen.flatMap((id) => peers.filter((peer) => peer.id === id)),
    ...peers,
  ])
  const options = peers.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ))
  if (!first || !second) {
    return (
      <Dialog title="Compare prompts" onClose={closeDialog}>
        <p className="muted">Add a second peer to compare their prompts.</p>
      </Dialog>
    )
  }
  const swapped = [second.id, first.id]
  return (
    <Dialog wide title="Compare prompts" onClose={closeDialog}>
      <div className="compare-choice">
        <select
          className="input"
          aria-label="First peer"
          value={first.id}
          onChange={({ target: { value } }) =>
            setChosen(value === second.id ? swapped : [value, second.id])
          }
        >
          {options}
        </select>
        <IconButton icon={ArrowLeftRight} label="Swap" onClick={() => setChosen(swapped)} />
        <select
          data-autofocus
          className="input"
          aria-label="Second peer"
          value={second.id}
          onChange={({ target: { value } }) => setChosen([first.id, value])}
        >
          {options.filter(({ key }) => key !== first.id)}
        </select>
      </div>
      <Comparison first={first} second={second} />
    </Dialog>
  )
}

function Comparison({ first, second }: { first: Peer; second: Peer }): ReactNode {
  // Unlike `prompt.compose`, this answers for a prompt with a problem too.
  const { value, error } = usePromptQuery(`${first.id} ${second.id}`, async (client) => {
    const [one, other] = await Promise.all([
      client.call('prompt.open', { peer: first.id }),
      client.call('prompt.open', { peer: second.id }),
    ])
    const [before, after] = [composePrompt(one.sources), composePrompt(other.sources)]
    return {
      rows: fileRows(one.sources, other.sources),
      problems: [...new Set([...before.problems, ...after.problems])],
      diff: promptDiff(`${first.name} → ${second.name}`, before.text, after.text),
    }
  })
  if (!value) return error && <p className="field-problem">{error}</p>
  const { rows, problems, diff } = value
  return (
    <>
      <FileTable names={[first.name, second.name]} rows={rows} />
      {problems.map((problem) => (
        <p key={problem} className="field-problem">
          Missing from the diff: {problem}
        </p>
      ))}
      <PromptDiff text={diff} />
    </>
  )
}
