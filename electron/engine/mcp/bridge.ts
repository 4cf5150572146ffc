import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { LaunchContext } from '#adapters/contract'
import { MCP_PATH } from '../server/wire'
import script from './bridge.sh?raw'
import { SERVER_NAME } from './name'

/** Every client that is in use can fall back to this version. */
const GREETING = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: SERVER_NAME, version: '' },
}

/** The result of a request that calls no tool, for the bridge to give while no engine runs. */
async function rehearse(method: string, params: Record<string, unknown>): Promise<string> {
  const nobody = { engine: { call: () => Promise.reject() }, peer: '', cwd: '', key: undefined }
  const { answer } = await import('./server')
  const reply = await answer({ jsonrpc: '2.0', id: 1, method, params }, nobody)
  return JSON.stringify('result' in reply ? reply.result : null)
}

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
    writeFile(join(dir, 'mcp.greeting'), await rehearse('initialize', GREETING)),
    writeFile(join(dir, 'mcp.tools'), await rehearse('tools/list', {})),
    writeFile(join(dir, 'mcp.credential'), `Authorization: Bearer ${token}\n`, { mode: 0o600 }),
  ])
  return {
    name: SERVER_NAME,
    argv: ['/bin/sh', file, dir, curl, socket, `http://muster${MCP_PATH}`],
  }
}
