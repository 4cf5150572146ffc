import { type ReactNode, useState } from 'react'
import { type Peer, ReviewSetup } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import type { FullReview } from '#shared/review'
import { engine } from '../bridge'
import { ChangeView } from '../changes/ChangeView'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { whenOf } from '../controls/times'
import { useLatestAnswer, useQuery } from '../state/query'
import { closeDialog } from '../state/view'
import { Findings } from './Findings'
import { type Order, OrderFields } from './OrderFields'
import './review.css'

const FOLLOW = { on: 'review.changed' } as const
const NEW = 'new'

/** A peer's change, and beside it the form that orders a review, or what one has found. */
export function ReviewDialog({ peer }: { peer: Peer }): ReactNode {
  const [order, setOrder] = useState<Order>({
    goal: null,
    base: '',
    effort: peer.review?.effort ?? 'normal',
    who: peer.review?.family ?? 'other',
  })
  const [chosen, choose] = useState<string>()
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)
  const listed = useQuery(
    peer.id,
    (client) => client.call('review.list', { peer: peer.id }),
    FOLLOW,
  )
  const reviews = listed.value ?? []
  // It opens on the latest review, unless that has been dealt with.
  if (chosen === undefined && (listed.value || listed.error))
    choose(reviews[0] && reviews[0].sentAt === null ? reviews[0].id : NEW)
  const id = chosen === NEW ? undefined : chosen
  const base = order.base.trim() || undefined
  const shown = useQuery(
    id ?? null,
    (client) => client.call('review.get', { id: id ?? '' }),
    FOLLOW,
  )
  const change = useLatestAnswer(
    chosen === NEW ? (base ?? '') : null,
    (client) => client.call('review.change', { peer: peer.id, base }),
    { afterMs: base ? 250 : 0 },
  )
  const { value: viewed, error: obstacle } = id ? shown : change

  const act = (work: () => Promise<unknown>): void => {
    if (busy) return
    setBusy(true)
    setError(null)
    work()
      .catch((failure: unknown) => setError(messageOf(failure)))
      .finally(() => setBusy(false))
  }
  const start = async (): Promise<void> => {
    const { goal, effort, who } = order
    const family = ReviewSetup.shape.family.safeParse(who).data
    const reviewer = family ? undefined : who.slice(1)
    const params = { peer: peer.id, goal: goal ?? undefined, base, effort, family, reviewer }
    choose((await engine.call('review.start', params)).id)
  }

  return (
    <Dialog
      split
      title={`Review ${peer.name}`}
      error={error}
      onClose={closeDialog}
      onSubmit={() => chosen === NEW && act(start)}
      footer={
        <>
          {reviews.length > 0 && (
            <select
              className="input review-history"
              aria-label="Reviews"
              value={chosen}
              onChange={(event) => choose(event.target.value)}
            >
              <option value={NEW}>A new review</option>
              {reviews.map((one) => (
                <option key={one.id} value={one.id}>
                  {whenOf(one.startedAt, Date.now())} · {one.reviewer} · {one.verdict ?? 'running'}
                </option>
              ))}
            </select>
          )}
          <span className="spacer" />
          <Button onClick={closeDialog}>Close</Button>
          {shown.value?.verdict && <Button onClick={() => choose(NEW)}>Review again…</Button>}
          {shown.value && <NextStep review={shown.value} act={act} />}
          {chosen === NEW && (
            <Button type="submit" tone="primary" aria-disabled={busy}>
              {busy ? 'Starting…' : 'Start review'}
            </Button>
          )}
        </>
      }
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <section className="review-change" aria-label="Diff" tabIndex={0}>
        <p className={obstacle ? 'field-problem' : 'field-hint'}>
          {obstacle ??
            (viewed
              ? `${viewed.diff ? 'Changes' : 'Nothing has changed'} since ${viewed.base}`
              : 'Reading the change…')}
        </p>
        {viewed && <ChangeView key={chosen} diff={viewed.diff} />}
      </section>
      <section className="review-side" aria-label={id ? 'Findings' : 'New review'}>
        {shown.value && <Findings review={shown.value} />}
        {chosen === NEW && (
          <OrderFields
            order={order}
            usualGoal={change.value?.goal ?? ''}
            change={(changes) => setOrder({ ...order, ...changes })}
          />
        )}
      </section>
    </Dialog>
  )
}

interface NextStepProps {
  review: FullReview
  act(work: () => Promise<unknown>): void
}

function NextStep({ review: { id, verdict, sentAt, peerName }, act }: NextStepProps): ReactNode {
  if (verdict === 'FAILED') return null
  if (!verdict)
    return (
      <Button onClick={() => act(() => engine.call('review.cancel', { id }))}>Cancel review</Button>
    )
  return (
    <Button
      tone="primary"
      disabled={sentAt !== null}
      onClick={() => act(() => engine.call('review.send', { id }))}
    >
      {sentAt === null ? 'Send' : 'Sent'} to {peerName}
    </Button>
  )
}
