import { Hourglass } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Peer } from '#shared/peer'
import { composePrompt } from '#shared/prompt/compose'
import { promptDiff } from '#shared/unified-diff'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { Segmented } from '../controls/Segmented'
import { useSubmission } from '../dialogs/use-submission'
import { inOwnersOrder } from '../peers/order'
import { PromptDiff } from '../prompts/PromptDiff'
import { peerIn, runtimeIn, useFleet } from '../state/fleet'
import { usePromptQuery } from '../state/query'
import { closeDialog } from '../state/view'
import { reload } from './actions'
import { awaitsReload, describeWait, isAffected, isDrifted, needsReload } from './marks'
import './drift.css'

/** What a reload would change, for one affected peer after another. */
export function DriftDialog({ peer: first }: { peer: string }): ReactNode {
  const [id, setId] = useState(first)
  const fleet = useFleet()
  const peer = peerIn(fleet, id)
  const peers = inOwnersOrder(fleet.peers)
  const listed = peers.filter((other) => other === peer || isAffected(other))
  const due = peers.filter(needsReload)
  const programs = due.filter((other) => runtimeIn(fleet, other)?.kind === 'program')
  const { busy, error, submit } = useSubmission()
  const reloadOne = (): void => {
    if (peer && needsReload(peer)) submit(() => reload([peer]))
  }

  return (
    <Dialog
      wide
      title={peer ? `Prompt changes of ${peer.name}` : 'Prompt changes'}
      error={error}
      onClose={closeDialog}
      onSubmit={reloadOne}
      footer={
        <>
          <Button data-autofocus onClick={closeDialog}>
            Not now
          </Button>
          {due.some((other) => other !== peer) && (
            <Button
              title={due.map(({ name }) => name).join(', ')}
              aria-disabled={busy}
              onClick={() => submit(() => reload(due))}
            >
              Reload all affected ({due.length})
            </Button>
          )}
          {peer && awaitsReload(peer) && (
            <Button onClick={() => submit(() => reload([peer], true))}>Cancel reload</Button>
          )}
          {peer && needsReload(peer) && (
            <Button type="submit" tone="primary" aria-disabled={busy}>
              Reload
            </Button>
          )}
        </>
      }
    >
      {listed.some((other) => other !== peer) && (
        <div className="drift-peers">
          <Segmented
            label="Affected peers"
            value={id}
            segments={listed.map(({ id, name }) => ({ value: id, label: name }))}
            onChange={setId}
          />
        </div>
      )}
      {peer ? (
        <Outlook peer={peer} programs={programs} />
      ) : (
        <p className="muted">This peer has been removed.</p>
      )}
      {peer && isDrifted(peer) && <Changes key={peer.id} peer={peer} />}
    </Dialog>
  )
}

function Outlook({ peer, programs }: { peer: Peer; programs: Peer[] }): ReactNode {
  const { name, prompt, restartNeeded } = peer
  if (prompt.problem) return <p className="field-problem">{prompt.problem}</p>
  if (awaitsReload(peer)) {
    return (
      <p className="drift-wait" role="status">
        <Hourglass />
        {describeWait(peer)}
      </p>
    )
  }
  if (!isDrifted(peer)) return <p className="muted">{name} is not on an older prompt.</p>
  const others = programs.filter((other) => other !== peer).map((other) => other.name)
  return (
    <p className="muted">
      {programs.includes(peer)
        ? `${name} is a program, so Reload restarts it at once.`
        : `Reload restarts ${name} into the same conversation, once it is idle.`}
      {restartNeeded && ' That applies its changed settings too.'}
      {others.length > 0 && ` Reloading all restarts these programs at once: ${others.join(', ')}.`}
    </p>
  )
}

function Changes({ peer: { id: peer } }: { peer: Peer }): ReactNode {
  const { value, error } = usePromptQuery(peer, async (client) => {
    const [before, sources] = await Promise.all([
      client.call('prompt.launched', { peer }),
      client.call('prompt.compose', { peer }),
    ])
    return promptDiff('at its start → now', before, composePrompt(sources).text)
  })
  if (error) return <p className="field-problem">{error}</p>
  return value && <PromptDiff text={value} />
}
