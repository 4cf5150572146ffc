import { FlaskConical, Import, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { messageOf } from '#shared/refusal'
import icon from '../../assets/icon.svg'
import { commands } from '../app/commands'
import { desktop, keysFor } from '../bridge'
import { InstallationNote } from '../peer-form/InstallationNote'
import { useFleet } from '../state/fleet'
import { startDemo } from './demo'
import './welcome.css'

export function Welcome(): ReactNode {
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  return (
    <section className="welcome" aria-label="Welcome">
      <img src={icon} alt="" width={64} height={64} />
      <h2>Your agents, side by side</h2>
      <p className="welcome-lead">
        Watch each one live, type into any of them, and allow or deny what they ask. They keep
        running when you close the window.
      </p>
      <button type="button" className="welcome-option" onClick={commands.newPeer.run}>
        <Plus />
        <span className="spacer">
          <strong>New peer</strong>
          An agent or any program, in a folder of yours
        </span>
        <kbd>{keysFor('newPeer')}</kbd>
      </button>
      {!desktop.demo && <Demo />}
      <button type="button" className="welcome-option" onClick={commands.importIapeer.run}>
        <Import />
        <span className="spacer">
          <strong>Import from iapeer</strong>
          Its peers and prompts, with its files left as they are
        </span>
      </button>
      <dl className="welcome-runtimes">
        {runtimes
          .filter(({ kind }) => kind === 'agent')
          .map((runtime) => (
            <div key={runtime.id}>
              <dt>{runtime.label}</dt>
              <dd>
                <InstallationNote runtime={runtime} />
              </dd>
            </div>
          ))}
      </dl>
    </section>
  )
}

function Demo(): ReactNode {
  const [progress, setProgress] = useState<string | null>(null)
  const [error, setError] = useState<string | null>(null)
  const start = async (): Promise<void> => {
    if (progress !== null) return
    setError(null)
    try {
      await startDemo(setProgress)
    } catch (failure) {
      setError(messageOf(failure))
    } finally {
      setProgress(null)
    }
  }
  return (
    <>
      <button
        type="button"
        className="welcome-option"
        aria-busy={progress !== null}
        onClick={start}
      >
        <FlaskConical />
        <span className="spacer truncate">
          <strong>Try the demo</strong>
          <span aria-live="polite">
            {progress ?? 'Real agents (a 1 GB download), with no account or key'}
          </span>
        </span>
      </button>
      {error && (
        <p className="field-problem" role="alert">
          {error}
        </p>
      )}
    </>
  )
}
