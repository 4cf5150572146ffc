import { X } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import type { Approval, Decision } from '#shared/approval'
import { messageOf } from '#shared/refusal'
import { engine } from '../bridge'
import { IconButton } from '../controls/Button'
import { useFleet } from '../state/fleet'
import { toast } from '../state/toasts'
import { Risks } from './Cautions'
import { keyed } from './card-keys'
import { restFocus } from './focus'
import { GuardedButton } from './GuardedButton'
import type { Selection } from './use-selection'
import { DENY, Verdict } from './Verdict'
import { describeFailures } from './verdicts'

type PlainDecision = Exclude<Decision, { verdict: 'choose' }>

export function BulkBar({ selection }: { selection: Selection }): ReactNode {
  const { approvals } = selection
  const element = useRef<HTMLElement>(null)
  const blocked = useFleet((fleet) => !fleet.connected)
  const close = (): void => {
    restFocus(element.current)
    selection.clear()
  }
  const decide = (decision: PlainDecision): void => {
    close()
    void decideAll(approvals, decision)
  }
  return (
    <section ref={element} className="bulk-bar" aria-label="Selected requests">
      <header>
        <span className="truncate spacer">
          {approvals.length} selected{' '}
          <span className="muted">
            {[...new Set(approvals.map(({ peerName }) => peerName))].join(', ')}
          </span>
        </span>
        <IconButton icon={X} label="Clear the selection" onClick={close} />
      </header>
      <Risks risks={approvals.flatMap(({ risks }) => risks)} />
      <Verdict
        allow={
          <GuardedButton
            {...keyed('allow')}
            blocked={blocked}
            scene={selection.signature}
            onPress={() => decide({ verdict: 'allow' })}
          >
            Allow {approvals.length}
          </GuardedButton>
        }
        words={{ ...DENY, verb: `Deny ${approvals.length}` }}
        blocked={blocked}
        onDeny={decide}
      />
    </section>
  )
}

async function decideAll(approvals: Approval[], decision: PlainDecision): Promise<void> {
  const attempts = approvals.map(async ({ id, peerName }) => ({
    peerName,
    problem: await engine
      .call('approval.decide', { id, decision, surface: 'window' })
      .then(() => null, messageOf),
  }))
  const failures = describeFailures(decision.verdict, await Promise.all(attempts))
  if (failures) toast('error', failures)
}
