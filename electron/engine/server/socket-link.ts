import { readFile } from 'node:fs/promises'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import type { RawData, WebSocket } from 'ws'
import { EngineFrame, type Link } from '#shared/protocol/frames'
import { Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import type { Home } from '../home'
import { pidSpaceOf } from '../processes/table'
import {
  DEVICE_HEADER,
  decodeFrame,
  encodeFrame,
  PID_HEADER,
  PID_SPACE_HEADER,
  PROTOCOL_PATH,
  TOKEN_VARIABLE,
} from './wire'

const HANDSHAKE_MS = 15_000
/** A frozen engine does not answer a close, and `ws` would keep the process for half a minute. */
const FAREWELL_MS = 1000

export async function callerHeaders(home: Home): Promise<Record<string, string>> {
  const token =
    process.env[TOKEN_VARIABLE] ||
    (await readFile(home.runFile('owner.token'), 'utf8').catch(() => ''))
  return {
    authorization: `Bearer ${token}`,
    [PID_HEADER]: String(process.pid),
    [PID_SPACE_HEADER]: await pidSpaceOf('self'),
  }
}

/** Connects as the peer that this process runs in, or one of its devices, or else as the owner. */
export async function openEngineSocket(home: Home, device?: string): Promise<WebSocket> {
  home.checkSockets()
  const stream = connect(home.engineSocket)
  await new Promise((resolve, reject) => {
    const remedy = 'Open the window with `muster`, or run `muster serve`.'
    stream.once('connect', resolve)
    stream.once('error', () =>
      reject(new Refusal('no-engine', `No engine runs for ${home.root}. ${remedy}`)),
    )
  })
  // A window that hosts the engine never gets here, and is spared loading it.
  const { WebSocket } = await import('ws')
  const socket = new WebSocket(`ws://muster${PROTOCOL_PATH}`, {
    createConnection: () => stream,
    // Only now: an engine writes the owner's credential before it listens.
    headers: { ...(await callerHeaders(home)), ...(device && { [DEVICE_HEADER]: device }) },
    perMessageDeflate: false,
  })
  await opened(socket, home)
  return socket
}

export async function connectToEngine(home: Home, device?: string): Promise<Link> {
  return linkOver(await openEngineSocket(home, device))
}

export function linkOver(socket: WebSocket): Link {
  const closed = new Promise<Refusal | undefined>((resolve) =>
    socket.once('close', (_, reason) =>
      resolve(reason.length > 0 ? new Refusal('invalid', String(reason)) : undefined),
    ),
  )
  return {
    send: (frame) => socket.send(encodeFrame(frame)),
    close() {
      socket.close()
      void closed.then(patience(FAREWELL_MS, () => socket.terminate()))
    },
    listen(listener) {
      void closed.then((refusal) => listener.closed(refusal))
      socket.on('message', (message, binary) => {
        const frame = frameIn(message, binary)
        if (frame) listener.frame(frame)
      })
    },
  }
}

/** A frame of a kind that this client does not know comes from a newer engine. Junk comes from a host. */
function frameIn(message: RawData, binary: boolean): EngineFrame | undefined {
  try {
    return EngineFrame.safeParse(decodeFrame(message, binary)).data
  } catch {
    return undefined
  }
}

function opened(socket: WebSocket, home: Home): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (refusal: Refusal): void => {
      cancel()
      reject(refusal)
      socket.terminate()
    }
    const frozen = `The engine does not answer. Its pid is in ${home.runFile('engine.pid')}; ending it leaves the peers running.`
    const cancel = patience(HANDSHAKE_MS, () => fail(new Refusal('failed', frozen)))
    socket.on('error', () => fail(new Refusal('no-engine', 'The engine has just ended.')))
    socket.once('unexpected-response', async (_, response) => {
      fail(
        new Refusal(
          'forbidden',
          await text(response).catch(() => 'The engine refused this caller.'),
        ),
      )
    })
    socket.once('open', () => {
      cancel()
      resolve()
    })
  })
}
