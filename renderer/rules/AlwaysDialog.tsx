import { Info } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Approval } from '#shared/approval'
import type { RuleDraft, RuleProposal } from '#shared/rule'
import { countOf } from '#shared/wording'
import { AskContent } from '../approvals/AskContent'
import { Risks } from '../approvals/Cautions'
import { engine } from '../bridge'
import { VisibleText } from '../controls/VisibleText'
import { useFleet } from '../state/fleet'
import { formForRequest } from './form'
import { RuleDialog } from './RuleDialog'

interface AlwaysDialogProps {
  approval: Approval
  proposal: RuleProposal
}

export function AlwaysDialog({ approval, proposal }: AlwaysDialogProps): ReactNode {
  const waits = useFleet((fleet) => fleet.waiting.some(({ id }) => id === approval.id))

  const consequence = (effect: RuleDraft['effect'], decides: string[]): ReactNode => {
    const others = decides.filter((id) => id !== approval.id).length
    const rest = others > 0 ? countOf(others, 'other waiting request') : null
    if (decides.includes(approval.id))
      return `Saving will ${effect} this request${rest ? ` and ${rest}` : ''}.`
    return (
      <>
        <strong>{waits ? 'This does not cover the request.' : 'The request waits no more.'}</strong>{' '}
        {rest && `Saving will ${effect} ${rest}.`}
      </>
    )
  }

  return (
    <RuleDialog
      peerFixed
      title={`Make a rule from ${approval.peerName}'s request`}
      initial={formForRequest(approval, proposal)}
      consequence={consequence}
      save={(rules) => engine.call('rule.add', { rules })}
    >
      <div className="field">
        <AskContent ask={approval} />
        <Risks risks={approval.risks} />
      </div>
      {proposal.obstacle && (
        <p className="rule-obstacle" role="note">
          <Info />
          <span>
            <strong>No rule can allow this request.</strong>{' '}
            <VisibleText text={proposal.obstacle} />
          </span>
        </p>
      )}
    </RuleDialog>
  )
}
