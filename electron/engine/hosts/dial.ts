import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Socket } from 'node:net'
import { Duplex } from 'node:stream'
import type { z } from 'zod'
import type { Check } from '#shared/host'
import { parseJson } from '#shared/json'
import type { Link } from '#shared/protocol/frames'
import { Refusal } from '#shared/refusal'
import { shellWord } from '#shared/shell'
import { patience } from '#shared/time/patience'
import { excerpt, visibleText } from '#shared/visible-text'
import { buildOnDisk } from '../build'
import type { Home } from '../home'
import { withoutInheritedDescriptors } from '../processes/descriptors'
import { linkOver } from '../server/socket-link'
import { PROTOCOL_PATH } from '../server/wire'
import { packBundle } from './bundle'
import { checkGround } from './checks'
import greet from './greet.sh?raw'
import { BEAT_MS, CONSOLE_SILENCE_MS, Found, MARK, Ready } from './greeting'
import loader from './loader.cjs?raw'
import { ssh, wantsTerminal } from './ssh'

/** For logging in, copying the engine over a slow line, and starting it. */
const DIAL_MS = 120_000
const MAX_HOST_FRAME_BYTES = 64 * 1024 * 1024
/** Of what ssh and the host's rc files print, only so much is kept. */
const TAIL_LENGTH = 16_384
/** A host that has missed a beat is not waited for. */
const LAGGING_MS = 2 * BEAT_MS

export interface Line extends Pick<Ready, 'terminal' | 'cli'> {
  link: Link
  checks: Check[]
  lags(): boolean
  /** By `performance.now()`. */
  heardAt(): number
  /** Why it ended, once it has. */
  cause(): string
}

function nextGreeting<T>(
  { stdout }: ChildProcessWithoutNullStreams,
  schema: z.ZodType<T>,
): Promise<T> {
  let tail = ''
  return new Promise((resolve) => {
    stdout.on('data', function read(chunk: Buffer) {
      const lines = (tail + chunk.toString()).split('\n')
      tail = (lines.pop() ?? '').slice(-TAIL_LENGTH)
      for (const line of lines.filter((one) => one.startsWith(MARK))) {
        const greeting = schema.safeParse(parseJson(line.slice(MARK.length))).data
        if (!greeting) continue
        stdout.off('data', read)
        resolve(greeting)
      }
    })
  })
}

/** Reaches a host's engine through ssh, after copying and starting it if need be. */
export async function dial(
  home: Home,
  { target, node }: { target: string; node: string | null },
  signal: AbortSignal,
): Promise<Line> {
  const [{ argv, ...options }, { WebSocket }] = await Promise.all([
    ssh(home, 'link', target, 'sh'),
    import('ws'),
  ])
  signal.throwIfAborted()
  const [program = '', ...args] = argv
  // In a session of its own, a jump host's ssh has no terminal to ask on either.
  const child = spawn(...withoutInheritedDescriptors(program, args), { ...options, detached: true })
  let errors = ''
  let verdict: string | null = null
  const end = (why?: string): void => {
    verdict ??= why ?? null
    child.kill()
    for (const stream of child.stdio) stream?.destroy()
  }
  const hangUp = (): void => end()
  const cause = (): string => {
    const said = errors
      .trim()
      .split(/[\r\n]+/)
      .slice(-2)
      .map((line) => line.replace(/(?<=[^.!?:])$/, '.'))
      .join(' ')
    return verdict ?? (visibleText(excerpt(said, 400)) || 'The connection was closed.')
  }
  for (const stream of child.stdio) stream?.on('error', () => {})
  child.stderr.on('data', (chunk: Buffer) => {
    errors = (errors + chunk.toString()).slice(-TAIL_LENGTH)
  })
  signal.addEventListener('abort', hangUp)
  const ended = once(child, 'close').then((): never => {
    signal.removeEventListener('abort', hangUp)
    throw new Refusal(wantsTerminal(errors) ? 'needs-you' : 'failed', cause())
  })
  ended.catch(() => {})
  const unlessEnded = <T>(step: Promise<T>): Promise<T> => Promise.race([step, ended])
  const cancel = patience(DIAL_MS, () => end('It did not answer in two minutes.'))

  try {
    const given = Object.entries({ node: node ?? '', build: buildOnDisk(), loader })
    child.stdin.write(
      `${given.map(([name, value]) => `${name}=${shellWord(value)}`).join('\n')}\n${greet}`,
    )
    const found = await unlessEnded(nextGreeting(child, Found))
    const checks = checkGround(found)
    const lacks = checks.flatMap(({ status, detail }) => (status === 'fail' ? detail : []))
    if (lacks.length > 0) throw new Refusal('not-found', visibleText(lacks.join(' ')))
    child.stdin.write(`${found.copied ? '' : await packBundle()}\n`)
    const { headers, terminal, cli } = await unlessEnded(nextGreeting(child, Ready))

    const stream = Duplex.from({ readable: child.stdout, writable: child.stdin })
    const socket = new WebSocket(`ws://muster${PROTOCOL_PATH}`, {
      headers,
      perMessageDeflate: false,
      maxPayload: MAX_HOST_FRAME_BYTES,
      createConnection: () => stream.on('error', () => {}) as Socket,
    })
    socket.on('error', (error) =>
      errors ? end() : end(`Its engine refused the link: ${error.message}`),
    )
    await unlessEnded(once(socket, 'open'))

    let heardAt = performance.now()
    let silentBeats = 0
    child.stdout.on('data', () => {
      heardAt = performance.now()
      silentBeats = 0
    })
    // Beats are counted, and not time, so that a laptop's own sleep is not held against the host.
    const beating = setInterval(() => {
      if (++silentBeats * BEAT_MS > CONSOLE_SILENCE_MS) end('It has stopped answering.')
      else socket.ping()
    }, BEAT_MS)
    socket.once('close', () => {
      clearInterval(beating)
      end()
    })
    ended.catch(() => socket.terminate())
    const lags = (): boolean => performance.now() - heardAt > LAGGING_MS
    return { link: linkOver(socket), checks, terminal, cli, lags, cause, heardAt: () => heardAt }
  } catch (error) {
    end()
    throw error
  } finally {
    cancel()
  }
}
