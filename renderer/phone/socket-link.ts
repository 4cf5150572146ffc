import { type ClientFrame, EngineFrame, type Link } from '#shared/protocol/frames'
import { withPulse } from '#shared/protocol/pulse'
import { Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import { CLOSED, SOCKET_PATH, SUBPROTOCOL } from '#shared/web'
import { dropCredential, untilPaired } from './credential'

/** A phone that changes its network keeps a socket that leads nowhere. */
const SILENCE_MS = 10_000
const LF = 0x0a

const unreachable = (): Refusal => new Refusal('no-engine', 'Muster cannot be reached.')

function encode(frame: ClientFrame): string | Uint8Array<ArrayBuffer> {
  if (frame.type !== 'input') return JSON.stringify(frame)
  const { data, ...fields } = frame
  return new Uint8Array([...new TextEncoder().encode(JSON.stringify(fields)), LF, ...data])
}

function decode(message: string | ArrayBuffer): unknown {
  if (typeof message === 'string') return JSON.parse(message)
  const bytes = new Uint8Array(message)
  const end = bytes.indexOf(LF)
  const fields: object = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)))
  return { ...fields, data: bytes.subarray(end + 1) }
}

/** A link to the engine by way of the web router. It waits until this browser is paired. */
export async function openSocketLink(): Promise<Link> {
  const token = await untilPaired()
  const address = location.origin.replace(/^http/, 'ws') + SOCKET_PATH
  const socket = new WebSocket(address, [SUBPROTOCOL, token])
  socket.binaryType = 'arraybuffer'
  const closed = new Promise<CloseEvent>((resolve) => socket.addEventListener('close', resolve))

  // The router also opens a socket only to say why it refuses, so an answer is the proof.
  await new Promise((resolve, reject) => {
    const cancel = patience(SILENCE_MS, () => {
      socket.close()
      reject(unreachable())
    })
    socket.onopen = () => socket.send(encode({ type: 'call', id: 0, name: 'engine.info' }))
    socket.onmessage = () => resolve(cancel())
    void closed.then(({ code, reason }) => {
      cancel()
      if (code === CLOSED.unpaired) dropCredential(token)
      reject(reason ? new Refusal('no-engine', reason) : unreachable())
    })
  })

  const link: Link = {
    send: (frame) => socket.readyState === WebSocket.OPEN && socket.send(encode(frame)),
    close: () => socket.close(),
    listen(listener) {
      void closed.then(() => listener.closed())
      socket.onmessage = ({ data }) => {
        const frame = EngineFrame.safeParse(decode(data)).data
        if (frame) listener.frame(frame)
      }
    },
  }
  return withPulse(link, SILENCE_MS, unreachable)
}
