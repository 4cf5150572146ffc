import type { Link } from '#shared/protocol/frames'
import type { Caller, Hub } from './hub'

/** A link within the engine's own process. It also ends when `engineClosed` settles. */
export function directLink(hub: Hub, caller: Caller, engineClosed?: Promise<void>): Link {
  let listener: Parameters<Link['listen']>[0] | null = null
  const port = hub.open(caller, (frame) => listener?.frame(frame))
  const close = (): void => {
    port.close()
    const last = listener
    listener = null
    last?.closed()
  }
  void engineClosed?.then(close)
  return {
    send: port.receive,
    close,
    listen(next) {
      listener = next
    },
  }
}
