import type { RawData, WebSocket } from 'ws'
import { patience } from '#shared/time/patience'

/** A phone that has left its network says nothing, and would hold its panes open for good. */
const PING_MS = 20_000
/** Past this, the other side is not read from. The engine then skips ahead, or cuts it off. */
const UNSENT_BYTES = 1024 * 1024

function pipe(from: WebSocket, to: WebSocket): void {
  from.on('message', (data: RawData, binary) => {
    to.send(data, { binary }, () => to.bufferedAmount <= UNSENT_BYTES && from.resume())
    if (to.bufferedAmount > UNSENT_BYTES) from.pause()
  })
}

/** Carries frames as they are between a device and its own connection, on which the engine judges them. */
export function relay(device: WebSocket, engine: WebSocket): void {
  let cancel = (): void => {}
  let heard = true
  const ping = (): void => {
    if (!heard) device.terminate()
    heard = false
    device.ping()
    cancel = patience(PING_MS, ping)
  }
  device.on('pong', () => {
    heard = true
  })
  device.on('close', () => {
    cancel()
    engine.terminate()
  })
  engine.on('close', () => {
    device.resume()
    device.close()
  })
  pipe(device, engine)
  pipe(engine, device)
  ping()
}
