import {
  type CommandName,
  commands,
  isCommandName,
  type Params,
  type Result,
} from '#shared/protocol/commands'
import type { EventName, Payload } from '#shared/protocol/events'
import { ClientFrame, type EngineFrame } from '#shared/protocol/frames'
import { messageOf, parseOrRefuse, Refusal } from '#shared/refusal'
import type { Power } from '#shared/router'

/** One that has what the owner had granted it when it connected. `peer` is the router. */
export type Grantee = { peer: string; powers: readonly Power[] } & (
  | { role: 'router' }
  | { role: 'device'; device: string; name: string }
)

export type Caller =
  { role: 'owner' } | { role: 'peer'; peer: string } | { role: 'guest'; guest: string } | Grantee

export function may(caller: Caller, power: Power): boolean {
  return caller.role === 'owner' || ('powers' in caller && caller.powers.includes(power))
}

type Screen = <N extends EventName>(to: Grantee, name: N, payload: Payload<N>) => Payload<N> | null

/** One client, as handlers see it. */
export interface Connection {
  readonly caller: Caller
  /** Aborts when the client goes. */
  readonly gone: AbortSignal
  send(frame: EngineFrame): void
}

/** The transport's side of a connection. */
export interface Port {
  /** Gives a promise, which never rejects, if the work on the frame is not done yet. */
  receive(frame: unknown): Promise<void> | undefined
  close(): void
}

type Handler<N extends CommandName> = (
  params: Params<N>,
  connection: Connection,
) => Result<N> | Promise<Result<N>>

type CallFrame = Extract<ClientFrame, { type: 'call' }>
type StreamFrame = Exclude<ClientFrame, CallFrame>
/** By a promise, which must not reject, it slows a client that sends faster than it can work. */
type StreamHandler = (frame: StreamFrame, connection: Connection) => unknown

/** Takes the place of a handler, which `local` runs, with other parameters if it is given any. */
type Wrapper<N extends CommandName> = (
  params: Params<N>,
  connection: Connection,
  local: (params?: Params<N>) => Result<N> | Promise<Result<N>>,
) => Result<N> | Promise<Result<N>>

/** Gives null for a call that is this engine's to answer. */
type Reroute = (
  call: { name: CommandName; params: unknown; host?: string },
  connection: Connection,
) => Promise<unknown> | null

/** The one place where frames are validated and callers checked. It knows no feature. */
export class Hub {
  readonly #handlers = new Map<CommandName, (params: unknown, connection: Connection) => unknown>()
  readonly #subscribers = new Set<Connection>()
  readonly #hangUps = new Map<Connection, () => void>()
  #streamHandler: StreamHandler = () => {}
  #screen: Screen = () => null
  #reroute: Reroute = () => null
  readonly #amendments = new Map<EventName, (payload: unknown) => unknown>()
  readonly #explain: (error: unknown) => unknown

  /** `explain` sees every failure of a handler, and may give a refusal to send in its place. */
  constructor(explain = (error: unknown): unknown => error) {
    this.#explain = explain
  }

  handle<N extends CommandName>(name: N, handler: Handler<N>): void {
    this.#handlers.set(name, (params, connection) => handler(params as Params<N>, connection))
  }

  wrap<N extends CommandName>(name: N, wrapper: Wrapper<N>): void {
    const inner = this.#handlers.get(name) as Handler<N> | undefined
    if (!inner) throw new Error(`${name} has no handler yet.`)
    this.handle(name, (params, connection) =>
      wrapper(params, connection, (other = params) => inner(other, connection)),
    )
  }

  wrapStream(
    wrapper: (frame: StreamFrame, connection: Connection, local: () => unknown) => unknown,
  ): void {
    const inner = this.#streamHandler
    this.#streamHandler = (frame, connection) =>
      wrapper(frame, connection, () => inner(frame, connection))
  }

  /** It sees each call once its caller and its parameters have been checked. */
  reroute(reroute: Reroute): void {
    this.#reroute = reroute
  }

  /** Adds to an event whenever it is told. */
  amend<N extends EventName>(name: N, amendment: (payload: Payload<N>) => Payload<N>): void {
    this.#amendments.set(name, (payload) => amendment(payload as Payload<N>))
  }

  /** Says how much of each event a router or a device is told. */
  screenEvents(screen: Screen): void {
    this.#screen = screen
  }

  /** Ends the connections of these callers at once. */
  dismiss(chosen: (caller: Caller) => boolean): void {
    for (const [{ caller }, hangUp] of [...this.#hangUps]) if (chosen(caller)) hangUp()
  }

  /** Keys from those who may type, and acknowledgements from those who may view. */
  handleStream(handler: StreamHandler): void {
    this.#streamHandler = handler
  }

  subscribe(connection: Connection): void {
    if (connection.gone.aborted || this.#subscribers.has(connection)) return
    this.#subscribers.add(connection)
    connection.gone.addEventListener('abort', () => this.#subscribers.delete(connection))
  }

  tell<N extends EventName>(connection: Connection, name: N, given: Payload<N>): void {
    const { caller } = connection
    const payload = (this.#amendments.get(name)?.(given) ?? given) as Payload<N>
    const seen = 'powers' in caller ? this.#screen(caller, name, payload) : payload
    if (seen) connection.send({ type: 'event', name, payload: seen })
  }

  broadcast<N extends EventName>(name: N, payload: Payload<N>): void {
    for (const connection of this.#subscribers) this.tell(connection, name, payload)
  }

  /** `hangUp` must close the port. */
  open(caller: Caller, send: (frame: EngineFrame) => void, hangUp?: () => void): Port {
    const closing = new AbortController()
    const gone = closing.signal
    const connection: Connection = { caller, gone, send: (frame) => gone.aborted || send(frame) }
    if (hangUp) this.#hangUps.set(connection, hangUp)
    gone.addEventListener('abort', () => this.#hangUps.delete(connection))
    return {
      receive: (raw) => {
        const frame = gone.aborted ? undefined : ClientFrame.safeParse(raw).data
        if (frame?.type === 'call') return this.#answer(frame, connection)
        const allowed = frame && may(caller, frame.type === 'input' ? 'type' : 'view')
        const work = allowed && this.#streamHandler(frame, connection)
        return work instanceof Promise ? work : undefined
      },
      close: () => closing.abort(),
    }
  }

  async #answer(frame: CallFrame, connection: Connection): Promise<void> {
    try {
      connection.send({ type: 'result', id: frame.id, value: await this.#call(frame, connection) })
    } catch (thrown) {
      const error = this.#explain(thrown)
      if (!(error instanceof Refusal)) console.error(`${frame.name}:`, error)
      const code = error instanceof Refusal ? error.code : 'failed'
      connection.send({ type: 'error', id: frame.id, code, message: messageOf(error) })
    }
  }

  #call({ name, host, params }: CallFrame, connection: Connection): unknown {
    const handler = isCommandName(name) && this.#handlers.get(name)
    if (!handler) {
      throw new Refusal(
        'not-found',
        `This engine has no command ${name}. Restart it to upgrade it.`,
      )
    }
    checkCaller(name, connection.caller)
    const checked = parseOrRefuse<unknown>(commands[name].params, params ?? {})
    return (
      this.#reroute({ name, params: checked, host }, connection) ?? handler(checked, connection)
    )
  }
}

const withArticle = (role: Caller['role']): string => `${role === 'owner' ? 'the' : 'a'} ${role}`

function checkCaller(name: CommandName, caller: Caller): void {
  const { callers, powers = [] } = commands[name]
  const grantable = 'powers' in caller ? powers : []
  if (callers.includes(caller.role) || grantable.some((power) => may(caller, power))) return
  const [power] = grantable
  throw new Refusal(
    'forbidden',
    power
      ? `This ${caller.role} may not ${power} (${name}). The owner can grant that in Settings.`
      : `Only ${callers.map(withArticle).join(' or ')} may do that (${name}), and this call comes from ${withArticle(caller.role)}.`,
  )
}
