import type { ReactNode } from 'react'
import { relativeTo } from '#shared/paths'
import { countOf } from '#shared/wording'
import { EndingMark } from '../approvals/EndingMark'
import { Elapsed } from '../controls/Elapsed'
import { VisibleText } from '../controls/VisibleText'
import type { PreviewState } from './use-preview'

/** The requests, waiting or past, that a rule would match. */
export function Matches({ preview, error, current }: PreviewState): ReactNode {
  return (
    <section className="rule-matches" aria-label="Matching requests" aria-busy={!current}>
      {error && <p className="field-problem">{error}</p>}
      {preview && (
        <>
          <p className="field-hint">
            {preview.examined === 0
              ? 'No request has been made yet.'
              : `Matches ${preview.matched || 'none'} of the last ${countOf(preview.examined, 'request')}`}
          </p>
          <ul>
            {preview.latest.map(({ id, outcome, peerName, cwd, summary, askedAt }) => (
              <li key={id}>
                <EndingMark outcome={outcome} />
                <span className="truncate">{peerName}</span>
                <span className="as-written mono truncate">
                  <VisibleText text={relativeTo(cwd, summary)} />
                </span>
                <Elapsed since={askedAt} />
              </li>
            ))}
          </ul>
        </>
      )}
    </section>
  )
}
