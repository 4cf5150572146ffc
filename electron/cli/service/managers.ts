import { homedir, userInfo } from 'node:os'
import { isAbsolute, join } from 'node:path'
import { labelOf, launchAgent, type Service, systemdUnit } from './definition'

/** What differs between systemd and launchd. Commands are argument lists. */
export interface Manager {
  path: string
  text: string
  /** Those that may fail, and then those that must not. */
  before: string[][]
  start: string[][]
  stop: string[][]
  after: string[][]
  /** What it prints matches `running` if the service runs. */
  ask: string[]
  running: RegExp
  /** Whether the user's services outlast a logout, and the command that the user may run to make them. */
  linger: { ask: string[]; command: string } | null
}

function systemd(service: Service): Manager {
  const { XDG_CONFIG_HOME: config = '' } = process.env
  const unit = `${service.name}.service`
  const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args]
  const { username } = userInfo()
  return {
    path: join(isAbsolute(config) ? config : join(homedir(), '.config'), 'systemd', 'user', unit),
    text: systemdUnit(service),
    before: [],
    start: [systemctl('daemon-reload'), systemctl('enable', unit), systemctl('restart', unit)],
    stop: [systemctl('disable', '--now', unit)],
    after: [systemctl('daemon-reload')],
    ask: systemctl('is-active', unit),
    running: /^active$/m,
    linger: {
      ask: ['loginctl', 'show-user', username, '--property=Linger'],
      command: `loginctl enable-linger ${username}`,
    },
  }
}

function launchd(service: Service): Manager {
  const domain = `gui/${process.getuid?.()}`
  const label = labelOf(service.name)
  const path = join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`)
  const stop = [['launchctl', 'bootout', `${domain}/${label}`]]
  return {
    path,
    text: launchAgent(service),
    stop,
    before: stop,
    after: [],
    linger: null,
    start: [['launchctl', 'bootstrap', domain, path]],
    ask: ['launchctl', 'print', `${domain}/${label}`],
    running: /state = running/,
  }
}

export const managerOf = process.platform === 'darwin' ? launchd : systemd
