import type { ReactNode } from 'react'
import type { Runtime } from '#shared/runtime'
import { useInstallations } from '../state/installations'

/** What was found of a runtime on a machine, in a line. */
export function InstallationNote({
  runtime,
  host,
}: {
  runtime: Runtime
  host?: string
}): ReactNode {
  const installations = useInstallations(host)
  if (!installations) return 'Looking for it…'
  const installation = installations.find((found) => found.runtime === runtime.id)
  if (!installation) return null
  if (!installation.found) return <span className="field-problem">{installation.problem}</span>
  const { version, testedVersion, loggedIn, path } = installation
  return (
    <span title={path}>
      {version ? `Version ${version}` : 'Version unknown'}
      {version !== testedVersion && ` (tested with ${testedVersion})`}
      {loggedIn === true && ' · logged in'}
      {loggedIn === false && <span className="field-problem"> · not logged in</span>}
    </span>
  )
}
