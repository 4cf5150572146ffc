import { X } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { type Approval, RISK_LABELS } from '#shared/approval'
import { describeOutcome, remarkOf } from '#shared/audit'
import { withTilde } from '#shared/paths'
import { AskContent } from '../approvals/AskContent'
import { IconButton } from '../controls/Button'
import { momentOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'
import { useUserHome } from '../state/fleet'
import { waitOf } from './wording'

interface RequestDetailProps {
  approval: Approval
  onClose(): void
}

/** All that is on record about one request. */
export function RequestDetail({ approval, onClose }: RequestDetailProps): ReactNode {
  const { outcome, kind } = approval
  const answered =
    kind === 'question' && outcome?.type === 'decided' && outcome.decision.verdict === 'allow'
  const facts = {
    Outcome: outcome ? describeOutcome(outcome) : 'still waiting',
    [answered ? 'Answers' : 'Reason']: remarkOf(outcome),
    Waited: waitOf(approval),
    Risks: approval.risks.map((risk) => RISK_LABELS[risk]).join(', '),
    Tool: approval.tool,
    With: approval.details.join('\n'),
    Options: approval.options.join('\n'),
    In: withTilde(approval.cwd, useUserHome()),
    Subagent: approval.subagent,
    'It says': approval.note,
    Id: approval.id,
  }
  return (
    <section
      className="audit-detail"
      aria-label="Request"
      onKeyDown={(event) => event.key === 'Escape' && onClose()}
    >
      <header>
        <h3 className="spacer">
          <strong>{approval.peerName}</strong> asked on {momentOf(approval.askedAt)}
        </h3>
        <IconButton icon={X} label="Close the request" onClick={onClose} />
      </header>
      <div>
        <AskContent ask={approval} />
        <dl>
          {Object.entries(facts).map(
            ([term, text]) =>
              text && (
                <Fragment key={term}>
                  <dt>{term}</dt>
                  <dd>
                    <VisibleText text={text} />
                  </dd>
                </Fragment>
              ),
          )}
        </dl>
      </div>
    </section>
  )
}
