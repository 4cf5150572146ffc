import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { LaunchContext } from '#adapters/contract'
import { MCP_PATH } from '../server/wire'
import script from './bridge.sh?raw'

export const SERVER_NAME = 'muster'

/** Puts the bridge among a launch's files, where no upgrade of the app touches it. */
export async function installBridge(launch: {
  dir: string
  curl: string
  socket: string
  token: string
}): Promise<LaunchContext['mailServer']> {
  const { dir, curl, socket, token } = launch
  const file = join(dir, 'mcp.sh')
  await Promise.all([
    writeFile(file, script),
    writeFile(join(dir, 'mcp.credential'), `Authorization: Bearer ${token}\n`, { mode: 0o600 }),
  ])
  return {
    name: SERVER_NAME,
    argv: ['/bin/sh', file, dir, curl, socket, `http://muster${MCP_PATH}`],
  }
}
