import { type ReactNode, useState } from 'react'
import { describeBackup, describeDamage, describeGuessed, type Offer } from '#shared/backup'
import { messageOf } from '#shared/refusal'
import { describeRule, type Rule } from '#shared/rule'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { Choice, FieldGroup } from '../controls/Field'
import { useFleet } from '../state/fleet'
import { closeDialog } from '../state/view'

export function OfferDialog({ offer }: { offer: Offer }): ReactNode {
  const peers = useFleet((fleet) => fleet.peers)
  const [chosen, setChosen] = useState<string[]>([])
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)
  const answer = async (call: () => Promise<unknown>): Promise<void> => {
    if (busy) return
    setBusy(true)
    setError(null)
    try {
      await call()
      closeDialog()
    } catch (failure) {
      setError(messageOf(failure))
      setBusy(false)
    }
  }
  const scopeOf = ({ scope }: Rule): string => {
    if (scope.type === 'fleet') return 'For every peer'
    const name = peers.find(({ id }) => id === scope.peer)?.name ?? 'a peer in the backup'
    return scope.type === 'session' ? `For one conversation of ${name}` : `For ${name}`
  }
  const all = offer.allowRules.map(({ id }) => id)

  return (
    <Dialog
      title="Restore the database"
      error={error}
      onClose={closeDialog}
      onSubmit={() => answer(() => engine.call('backup.restore', { allowRules: chosen }))}
      footer={
        <>
          <Button data-autofocus onClick={closeDialog}>
            Later
          </Button>
          <Button
            aria-disabled={busy}
            onClick={() => answer(() => engine.call('backup.decline', {}))}
          >
            Decline
          </Button>
          <Button type="submit" tone="primary" aria-disabled={busy}>
            {busy ? 'Working…' : 'Restore'}
          </Button>
        </>
      }
    >
      <div className="offer">
        {offer.incidents.map((incident) => (
          <div key={incident.at}>
            <p>{describeDamage(incident)}</p>
            <p>
              <strong>{describeBackup(incident, Date.now())}</strong>
            </p>
          </div>
        ))}
        {offer.guessed.length > 0 && <p>{describeGuessed(offer.guessed)}</p>}
        <p>
          A restore adds the earlier mail, requests and activity, with whatever is still legible in
          the damaged file. Nothing done since is lost, and peers go on running. Mail that was still
          waiting comes back as failed, for you to retry.
        </p>
        {all.length > 0 && (
          <FieldGroup label="Allow rules are off. Choose those to bring back">
            {all.length > 1 && (
              <Choice
                type="checkbox"
                label="All of them"
                checked={chosen.length === all.length}
                onChange={(on) => setChosen(on ? all : [])}
              />
            )}
            {offer.allowRules.map((rule) => (
              <Choice
                key={rule.id}
                type="checkbox"
                label={visibleText(describeRule(rule))}
                hint={scopeOf(rule)}
                checked={chosen.includes(rule.id)}
                onChange={(on) =>
                  setChosen(on ? [...chosen, rule.id] : chosen.filter((id) => id !== rule.id))
                }
              />
            ))}
          </FieldGroup>
        )}
      </div>
    </Dialog>
  )
}
