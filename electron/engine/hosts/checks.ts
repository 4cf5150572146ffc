import type { Check } from '#shared/host'
import type { RelayStatus } from '#shared/relay'
import type { Installation } from '#shared/runtime'
import { isRecentEnough } from '../tmux/install'
import type { Found } from './greeting'

export const check = (name: string, status: Check['status'], detail: string): Check => ({
  name,
  status,
  detail,
})

/** What a host needs before anything is copied to it. */
export function checkGround({ node, sqlite, tmux }: Found): Check[] {
  const remedy = 'Install Node 22.13 or later there, or give its path.'
  const lack = node && Number.parseInt(node, 10) >= 22 ? 'has no SQLite with FTS5' : 'is too old'
  const version = tmux.replace('tmux', '').trim()
  return [
    node && sqlite
      ? check('node', 'ok', node)
      : check('node', 'fail', `${node ? `Node ${node} ${lack}` : 'Node is not found'}. ${remedy}`),
    version && isRecentEnough(version)
      ? check('tmux', 'ok', version)
      : check(
          'tmux',
          'fail',
          `${version ? `tmux ${version} is too old` : 'tmux is not found'}. Install 3.2 or later there.`,
        ),
  ]
}

export function checkRuntime(installation: Installation): Check {
  if (!installation.found) return check(installation.runtime, 'warn', installation.problem)
  const { runtime, path, version, testedVersion, loggedIn } = installation
  const tested = version === testedVersion ? 'the tested version' : `tested with ${testedVersion}`
  const login =
    loggedIn === null
      ? 'login unknown'
      : loggedIn
        ? 'logged in'
        : 'not logged in: run it once and log in'
  const detail = `${version ?? 'version unknown'} (${tested}) at ${path}, ${login}`
  return check(runtime, version && loggedIn !== false ? 'ok' : 'warn', detail)
}

export function checkRelay(relay: RelayStatus | null): Check[] {
  if (!relay) return []
  const { connected, server, problem } = relay
  const lack = `${server} is not reached, so its mail waits. ${problem ?? ''}`.trim()
  return [connected ? check('relay', 'ok', server) : check('relay', 'warn', lack)]
}
