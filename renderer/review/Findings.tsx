import { CircleCheck, CircleDashed, CircleHelp, CircleX, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Verdict } from '#shared/receipt'
import { describeReviewer, type FullReview } from '#shared/review'
import { asSentence } from '#shared/wording'
import { Elapsed } from '../controls/Elapsed'
import { Markdown } from '../controls/Markdown'
import { VisibleText } from '../controls/VisibleText'

const VERDICTS: Record<Verdict, { icon: LucideIcon; meaning: string }> = {
  ACHIEVED: { icon: CircleCheck, meaning: 'The review ran, and its receipt checks out.' },
  PROPOSED: { icon: CircleDashed, meaning: 'It ran, but is no independent check.' },
  UNKNOWN: { icon: CircleHelp, meaning: 'It ran, on a model that was not chosen.' },
  FAILED: { icon: CircleX, meaning: 'This is no review.' },
}

export function Findings({ review }: { review: FullReview }): ReactNode {
  const { verdict, reasons, failure, findings, receipt, goal } = review
  if (!verdict) {
    return (
      <p className="muted" role="status">
        {review.reviewer} is reviewing, for <Elapsed since={review.startedAt} />. You can close
        this.
      </p>
    )
  }
  const { icon: Icon, meaning } = VERDICTS[verdict]
  return (
    <>
      <div className="review-verdict" data-verdict={verdict} role="status">
        <Icon />
        <div>
          <strong>{verdict}</strong> by {describeReviewer(review)}
          <p className="field-hint">
            <VisibleText text={[meaning, ...reasons.map(asSentence), failure ?? ''].join(' ')} />
          </p>
        </div>
      </div>
      {findings.trim() && <Markdown text={findings} />}
      <details className="review-receipt">
        <summary>Goal and receipt</summary>
        <pre className="code">
          <VisibleText
            text={[
              `goal    ${goal || 'none'}`,
              `exit    ${receipt?.exit ?? 'none'}`,
              `packet  ${receipt?.packet.sha256 ?? 'none'}`,
              `output  ${receipt?.output.sha256 ?? 'none'}`,
              `files   ${review.dir}`,
              `check   muster receipts verify ${review.id}`,
            ].join('\n')}
          />
        </pre>
      </details>
    </>
  )
}
