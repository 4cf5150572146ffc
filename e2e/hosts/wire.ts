import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/** The network between two machines: a port that leads to another, until it is cut or stalled. */
export async function layWire(port) {
  const sockets = new Set()
  let state = 'whole'
  const server = createServer({ noDelay: true }, (near) => {
    if (state === 'cut') return near.destroy()
    const far = connect({ port, host: '127.0.0.1', noDelay: true })
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from)
      from.on('data', (data) => to.write(data)).on('error', () => {})
      from.on('close', () => {
        sockets.delete(from)
        to.end()
      })
      if (state === 'stalled') from.pause()
    }
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const become = (next, verb) => () => {
    state = next
    for (const socket of sockets) socket[verb]()
  }
  return {
    port: server.address().port,
    cut: become('cut', 'destroy'),
    /** Nothing is lost: what was sent meanwhile arrives once it is restored. */
    stall: become('stalled', 'pause'),
    restore: become('whole', 'resume'),
  }
}
