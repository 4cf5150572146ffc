import type { ReactNode } from 'react'
import { withTilde } from '#shared/paths'
import type { Peer } from '#shared/peer'
import { engine } from '../bridge'
import { Dialog } from '../controls/Dialog'
import { VisibleText } from '../controls/VisibleText'
import { useSubmission } from '../dialogs/use-submission'
import { useUserHome } from '../state/fleet'
import { toast } from '../state/toasts'
import { closeDialog } from '../state/view'
import { ReadingButtons } from './ReadingButtons'
import { Review } from './Review'
import { useReading } from './use-reading'

const STANDINGS: Record<NonNullable<Peer['launchEnv']>, string> = {
  new: 'Nothing in this file applies until you accept it. The peer can write to it too, so read it first.',
  changed:
    'This file has changed since you accepted it. Until you accept it again, the peer starts with what you accepted before.',
  accepted:
    'You have accepted this file as it is. Accepting it again undoes your own edits to these.',
  unreadable: 'The peer starts with what you last accepted, if anything.',
}

export function LaunchEnvDialog({ peer }: { peer: Peer }): ReactNode {
  const home = useUserHome()
  const { busy, error, clearError, submit } = useSubmission()
  const reading = useReading((client, reveal) =>
    client.call('launchEnv.review', { peer: peer.id, reveal }),
  )
  const review = reading.value
  const accept = (): void => {
    const digest = review?.digest
    if (!digest) return
    submit(
      () => engine.call('launchEnv.accept', { peer: peer.id, digest }),
      ({ name }) => toast('confirmation', `Accepted. It applies when ${name} next starts.`),
    )
  }
  return (
    <Dialog
      wide
      title={`${peer.name}’s launch.env`}
      error={reading.error ?? error}
      onClose={closeDialog}
      onSubmit={accept}
      footer={
        <ReadingButtons
          reading={reading}
          onReadAgain={clearError}
          masked={review?.masked ?? false}
          verb="Accept"
          enabled={!busy && Boolean(review?.digest)}
        />
      }
    >
      <p>{STANDINGS[peer.launchEnv ?? 'new']}</p>
      {review && (
        <div className="import-details">
          <p className="field-hint mono">
            <VisibleText text={withTilde(review.path, home)} />
          </p>
          <Review review={review} />
          {review.digest && review.items.every(({ change }) => change === 'kept') && (
            <p className="field-hint">Accepting it changes no setting or variable.</p>
          )}
        </div>
      )}
    </Dialog>
  )
}
