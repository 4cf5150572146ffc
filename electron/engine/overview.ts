import { homedir } from 'node:os'
import { adapters } from '#adapters/registry'
import type { EngineInfo } from '#shared/protocol/events'
import { messageOf } from '#shared/refusal'
import type { Inbox } from './approvals/inbox'
import { buildId, VERSION } from './build'
import type { Fleet } from './fleet/fleet'
import type { Home } from './home'
import { inspectRuntimes } from './runtimes/binaries'
import type { Notices } from './server/notices'
import type { Router } from './server/router'
import type { SettingsFile } from './settings/settings-file'
import { findTmux } from './tmux/install'

/** As many settled requests as a window shows under the cards. */
const SETTLED_SHOWN = 10

interface OverviewParts {
  home: Home
  host: EngineInfo['host']
  fleet: Fleet
  inbox: Inbox
  settings: SettingsFile
  notices: Notices
}

/** What a client needs before anything else: the engine, the machine, and the state to start from. */
export function serveOverview(router: Router, parts: OverviewParts): void {
  const { home, host, fleet, inbox, settings, notices } = parts
  const engine: EngineInfo = {
    version: VERSION,
    build: buildId(),
    pid: process.pid,
    host,
    home: home.root,
    userHome: homedir(),
    runtimes: adapters.map(({ runtime }) => runtime),
  }

  router.handle('engine.info', () => engine)
  router.handle('runtime.inspect', () => inspectRuntimes(settings.current))
  router.handle('fleet.subscribe', (_, connection) => {
    router.subscribe(connection)
    router.tell(connection, 'fleet.reset', {
      engine,
      settings: settings.current,
      peers: fleet.views(),
      approvals: [...inbox.pending(), ...inbox.latestSettled(SETTLED_SHOWN)],
    })
    for (const notice of notices.recent) router.tell(connection, 'notice', notice)
    findTmux().then(
      ({ version }) => router.tell(connection, 'tmux.found', { version }),
      (error: unknown) => {
        router.tell(connection, 'tmux.found', { version: null })
        notices.add(messageOf(error))
      },
    )
  })
}
