import { Fragment, type ReactNode } from 'react'
import type { PeerConfig } from '#shared/peer'
import { describeSetup, type Preflight } from '#shared/preflight'
import type { Runtime } from '#shared/runtime'
import { readableWord } from '#shared/shell'
import { describeWorktree } from '#shared/worktree'
import { VisibleText } from '../controls/VisibleText'
import type { Answer } from '../state/query'
import { Fold } from './Fold'

interface PreflightPanelProps {
  config: PeerConfig
  runtime: Runtime
  /** What the form still lacks. */
  lacking: string | undefined
  answer: Answer<Preflight> & { fresh: boolean }
  children: ReactNode
}

/** The whole set-up, and exactly what it would run. It stays in view as the form scrolls. */
export function PreflightPanel({
  config,
  runtime,
  lacking,
  answer,
  children,
}: PreflightPanelProps): ReactNode {
  const { value, error, fresh } = answer
  return (
    <aside className="preflight" aria-label="What will run">
      <dl className="preflight-setup">
        {[
          ...describeSetup(config, runtime),
          ...(value?.worktree ? describeWorktree(value.worktree) : []),
        ].map(([term, words]) => (
          <Fragment key={term}>
            <dt>{term}</dt>
            <dd>
              <VisibleText text={words} />
            </dd>
          </Fragment>
        ))}
      </dl>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <div className="preflight-run" tabIndex={0} aria-busy={!lacking && !fresh}>
        {lacking ? (
          <p className="field-hint">The command shows here once the form is complete.</p>
        ) : (
          <>
            <p className="field-problem">{error}</p>
            {value && <Run preflight={value} />}
          </>
        )}
      </div>
      {children}
    </aside>
  )
}

function Run({ preflight }: { preflight: Preflight }): ReactNode {
  const { argv, env, added, services, warnings } = preflight
  const lines = (names: string[]): string[] => names.map((name) => `${name}=${env[name]}`)
  const inherited = Object.keys(env).filter((name) => !added.includes(name))
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} className="preflight-warning" role="note">
          {warning}
        </p>
      ))}
      <Listing title="Command" lines={flagLines(argv)} />
      {services.map((service) => (
        <Listing
          key={service.name}
          title={`Beside it: ${service.name}`}
          lines={flagLines(service.argv)}
        />
      ))}
      <Listing title="Environment" lines={lines(added)} />
      <Fold label={`${inherited.length} more from your login shell`} hasProblem={false}>
        <Listing title="Inherited" lines={lines(inherited.sort())} />
      </Fold>
      <p className="field-hint">
        What may be secret is masked. A value in angle brackets is made at the start.
      </p>
    </>
  )
}

/** Each flag with its values. */
function flagLines(argv: string[]): string[] {
  const lines: string[][] = []
  for (const word of argv) {
    if (word.startsWith('-') || lines.length === 0) lines.push([])
    lines.at(-1)?.push(readableWord(word))
  }
  return lines.map((words) => words.join(' '))
}

function Listing({ title, lines }: { title: string; lines: string[] }): ReactNode {
  return (
    <section aria-label={title}>
      <h3 className="field-label">{title}</h3>
      <ul className="code">
        {lines.map((line, index) => (
          <li key={index}>
            <VisibleText text={line} />
          </li>
        ))}
      </ul>
    </section>
  )
}
