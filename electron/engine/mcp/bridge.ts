import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { LaunchFacts } from '#adapters/contract'
import { MCP_PATH } from '../server/wire'
import script from './bridge.sh?raw'
import { SERVER_NAME } from './name'
import type { Offered } from './offered'
import type { ToolUser } from './tools'

/** Every client that is in use can fall back to this version. */
const GREETING = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: SERVER_NAME, version: '' },
}

/** The result of a request that calls no tool, for the bridge to give while no engine runs. */
async function rehearse(
  method: string,
  params: Record<string, unknown>,
  user: Pick<ToolUser, 'config'> & Offered,
): Promise<string> {
  const nobody = { engine: { call: () => Promise.reject() }, peer: '', ...user, key: undefined }
  const { answer } = await import('./server')
  const reply = await answer({ jsonrpc: '2.0', id: 1, method, params }, nobody)
  return JSON.stringify('result' in reply ? reply.result : null)
}

const SCRIPT_FILE = 'mcp.sh'

export function bridgeCommand(
  dir: string,
  curl: string,
  socket: string,
): LaunchFacts['mailServer'] {
  return {
    name: SERVER_NAME,
    argv: ['/bin/sh', join(dir, SCRIPT_FILE), dir, curl, socket, `http://muster${MCP_PATH}`],
  }
}

/** Puts the bridge among a launch's files, where no upgrade of the app touches it. */
export async function installBridge(
  { dir, config, hooks }: LaunchFacts,
  offered: Offered,
): Promise<void> {
  const credential = `Authorization: Bearer ${hooks.token}\n`
  await Promise.all([
    writeFile(join(dir, SCRIPT_FILE), script),
    writeFile(
      join(dir, 'mcp.greeting'),
      await rehearse('initialize', GREETING, { config, ...offered }),
    ),
    writeFile(join(dir, 'mcp.tools'), await rehearse('tools/list', {}, { config, ...offered })),
    writeFile(join(dir, 'mcp.credential'), credential, { mode: 0o600 }),
  ])
}
