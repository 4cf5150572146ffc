import { join } from 'node:path'
import { WebSocket } from 'ws'

export const socketOf = (sandbox) => join(sandbox.musterHome, 'run', 'engine.sock')

/** Resolves to the open socket, or to the status that refused it. */
export function connect(sandbox, headers) {
  const socket = new WebSocket(`ws+unix://${socketOf(sandbox)}:/v1`, { headers })
  return new Promise((resolve, reject) => {
    socket.on('error', reject)
    socket.once('open', () => resolve(socket))
    socket.once('unexpected-response', (_, response) => resolve(response.statusCode))
  })
}

export function call(socket, name, params) {
  socket.send(JSON.stringify({ type: 'call', id: 1, name, params }))
  return new Promise((resolve, reject) => {
    const hungUp = () => reject(new Error('The engine hung up.'))
    socket.once('close', hungUp)
    socket.once('message', (data) => {
      socket.off('close', hungUp)
      resolve(JSON.parse(data))
    })
  })
}

/** Speaks MCP to the bridge of a running peer, as its agent would. */
export function toolsOf({ sandbox, launchDir }) {
  const argv = [
    join(launchDir, 'mcp.sh'),
    launchDir,
    'curl',
    socketOf(sandbox),
    'http://muster/v1/mcp',
  ]
  return async (name, input = {}) => {
    const request = {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: input },
    }
    const { stdout } = await sandbox.run('sh', argv, { input: `${JSON.stringify(request)}\n` })
    const { result, error } = JSON.parse(stdout)
    if (error) return { refused: error.message }
    return result.isError ? { refused: result.content[0].text } : JSON.parse(result.content[0].text)
  }
}
