import { shellLine, shellWord } from '#shared/shell'
import type { Environment } from '../environment/inherited'
import { terminalEnvironment } from '../environment/terminal'
import type { PeerRecord } from '../fleet/record'
import { PEER_MARK } from '../processes/table'
import { TOKEN_VARIABLE } from '../server/wire'

/** What a peer's programs get, before each adds its own. */
export function peerEnvironment(login: Environment, record: PeerRecord): Environment {
  return { ...terminalEnvironment(login), ...record.env }
}

/** The marks by which a peer's processes are found, its tmux server among them. */
export function marks(record: PeerRecord, home: string): Environment {
  return { MUSTER_HOME: home, [PEER_MARK]: record.id }
}

/** Set last, so that nothing can make a peer pass for another. */
export function identity(record: PeerRecord, home: string, token: string): Environment {
  const { name, runtime } = record.config
  return {
    ...marks(record, home),
    [TOKEN_VARIABLE]: token,
    PEER_PERSONALITY: name,
    PEER_RUNTIME: runtime,
    PEER_IDENTITY: `${runtime}-${name}`,
  }
}

/**
 * A script that becomes the program, with exactly this environment. Through a private file that
 * removes itself, no secret shows in an argv, and tmux's limits and formats touch nothing.
 */
export function launchScript(cwd: string, argv: string[], env: Environment): string {
  return [
    'command -p rm -f -- "$0"',
    `cd ${shellWord(cwd)} || exit`,
    'unset OLDPWD',
    // `command` keeps a variable that this shell holds read-only from ending the script.
    ...Object.entries(env).map(([name, value]) => `command export ${name}=${shellWord(value)}`),
    `exec ${shellLine(argv)}`,
    '',
  ].join('\n')
}
