import type { ReactNode } from 'react'
import type { JudgedAttempt } from '#shared/desk/records'
import { whenOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'
import { Words } from './parts'

export function AttemptView({
  attempt,
  latest,
}: {
  attempt: JudgedAttempt
  latest: boolean
}): ReactNode {
  const { number, outcome, commit, at, reviewer, receipt, surface, reasons, gates, findings } =
    attempt
  const facts = [
    `at ${commit.slice(0, 7)}`,
    whenOf(at, Date.now()),
    reviewer,
    surface && `${surface} surface`,
    receipt && `receipt ${receipt}`,
  ]
  return (
    <details className="desk-attempt" data-outcome={outcome} open={latest}>
      <summary>
        {number}. <strong>{outcome}</strong>{' '}
        <span className="muted">{facts.filter(Boolean).join(' · ')}</span>
      </summary>
      <Words text={reasons} />
      {findings.map(({ criterion, ...found }, index) => (
        <dl key={index}>
          {Object.entries({ criterion, ...found }).map(([term, text]) => (
            <div key={term}>
              <dt>{term}</dt>
              <dd>
                <Words text={text} />
              </dd>
            </div>
          ))}
        </dl>
      ))}
      {gates.map(({ command, exit, output }, index) => (
        <pre key={index} className="code">
          <VisibleText
            text={[`$ ${command}`, output.trim(), `exit status ${exit ?? 'none'}`]
              .filter(Boolean)
              .join('\n')}
          />
        </pre>
      ))}
    </details>
  )
}
