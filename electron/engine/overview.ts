import { homedir } from 'node:os'
import { adapters } from '#adapters/registry'
import type { EngineInfo } from '#shared/protocol/events'
import { messageOf } from '#shared/refusal'
import type { Inbox } from './approvals/inbox'
import { buildId, VERSION } from './build'
import type { Fleet } from './fleet/fleet'
import type { Home } from './home'
import { inspectRuntimes } from './runtimes/binaries'
import type { Hub } from './server/hub'
import type { Notices } from './server/notices'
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
export function serveOverview(hub: Hub, parts: OverviewParts): void {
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

  hub.handle('engine.info', () => engine)
  hub.handle('runtime.inspect', () => inspectRuntimes(settings.current))
  hub.handle('fleet.subscribe', (_, connection) => {
    hub.subscribe(connection)
    hub.tell(connection, 'fleet.reset', {
      engine,
      settings: settings.current,
      peers: fleet.views(),
      approvals: [...inbox.pending(), ...inbox.latestSettled(SETTLED_SHOWN)],
    })
    for (const notice of notices.recent) hub.tell(connection, 'notice', notice)
    findTmux().then(
      ({ version }) => hub.tell(connection, 'tmux.found', { version }),
      (error: unknown) => {
        hub.tell(connection, 'tmux.found', { version: null })
        notices.add(messageOf(error))
      },
    )
  })
}
