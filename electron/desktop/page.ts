import { app, dialog, type IpcMainEvent, type IpcMainInvokeEvent, type WebContents } from 'electron'
import type { z } from 'zod'
import {
  type CallName,
  type CallParams,
  type CallResult,
  type DesktopEvents,
  desktopCalls,
  desktopSignals,
  type Reply,
  type SignalName,
  type SignalParams,
} from '#shared/desktop'
import { messageOf, parseOrRefuse, Refusal } from '#shared/refusal'
import { CHANNELS } from './channels'

/** A page that crashes this often within a minute would only crash again. */
const MAX_CRASHES = 4
const CRASH_MEMORY_MS = 60_000

type Handlers = Map<unknown, (params: unknown) => unknown>

/** The window's page, and the only door to it: each message is checked for sender and shape. */
export class Page {
  /** Settles at its first call, which shows that its script runs. */
  readonly called: Promise<void>
  readonly #contents: WebContents
  readonly #url: URL
  readonly #calls: Handlers = new Map()
  readonly #signals: Handlers = new Map()
  #crashes: number[] = []
  #beginAnswering = (): void => {}
  readonly #answering = new Promise<void>((resolve) => {
    this.#beginAnswering = resolve
  })

  constructor(contents: WebContents, url: URL) {
    this.#contents = contents
    this.#url = url
    let noteCall = (): void => {}
    this.called = new Promise((resolve) => {
      noteCall = resolve
    })
    contents.ipc.handle(CHANNELS.call, async (event, name, params): Promise<Reply> => {
      noteCall()
      await this.#answering
      try {
        return { ok: true, value: await this.#dispatch(this.#calls, event, name, params) }
      } catch (error) {
        const code = error instanceof Refusal ? error.code : 'failed'
        return { ok: false, code, message: messageOf(error) }
      }
    })
    contents.ipc.on(CHANNELS.signal, (event, name, params) => {
      try {
        this.#dispatch(this.#signals, event, name, params)
      } catch (error) {
        console.error(`muster: dropped a message from the window: ${messageOf(error)}`)
      }
    })
    // The dev server reloads the page by navigating to where it already is.
    contents.on('will-frame-navigate', (event) => {
      if (!event.isMainFrame || event.url !== url.href) event.preventDefault()
    })
    contents.on('will-redirect', (event) => event.preventDefault())
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('render-process-gone', (_event, { reason }) => this.#recover(reason))
  }

  load(): void {
    this.#contents
      .loadURL(this.#url.href)
      .catch((error) => console.error(`muster: the page did not load: ${messageOf(error)}`))
  }

  /** The page loads before its calls have handlers, and they wait until this is called. */
  beginAnswering(): void {
    this.#beginAnswering()
  }

  handle<N extends CallName>(
    name: N,
    handler: (params: CallParams<N>) => CallResult<N> | Promise<CallResult<N>>,
  ): void {
    const schema: z.ZodType = desktopCalls[name].params
    this.#calls.set(name, (params) => handler(parseOrRefuse(schema, params) as CallParams<N>))
  }

  on<N extends SignalName>(name: N, handler: (params: SignalParams<N>) => void): void {
    const schema: z.ZodType = desktopSignals[name]
    this.#signals.set(name, (params) => handler(parseOrRefuse(schema, params) as SignalParams<N>))
  }

  emit<N extends keyof DesktopEvents>(name: N, payload: DesktopEvents[N]): void {
    if (this.#contents.isDestroyed() || this.#contents.isCrashed()) return
    this.#contents.send(CHANNELS.event, name, payload)
  }

  /** Called whenever a load of the page ends, so that what it opened can end with it. */
  onUnload(listener: () => void): void {
    this.#contents.on('did-navigate', listener)
    this.#contents.on('render-process-gone', listener)
    this.#contents.on('destroyed', listener)
  }

  #dispatch(
    handlers: Handlers,
    { senderFrame }: IpcMainEvent | IpcMainInvokeEvent,
    name: unknown,
    params: unknown,
  ): unknown {
    const origin = `${this.#url.protocol}//${this.#url.host}`
    if (senderFrame?.parent !== null || senderFrame.origin !== origin) {
      throw new Refusal('forbidden', "Only Muster's own page may call the desktop.")
    }
    const handler = handlers.get(name)
    if (!handler) throw new Refusal('invalid', `The desktop has no "${String(name)}".`)
    return handler(params)
  }

  #recover(reason: string): void {
    if (reason === 'clean-exit') return
    const now = performance.now()
    this.#crashes = [...this.#crashes.filter((at) => now - at < CRASH_MEMORY_MS), now]
    if (this.#crashes.length < MAX_CRASHES) {
      // Chromium is still tearing the old process down while it reports the crash.
      setImmediate(() => this.load())
      return
    }
    // Not the blocking error box: the engine shares this thread.
    void dialog
      .showMessageBox({
        type: 'error',
        message: `Muster's window keeps failing (${reason}).`,
        detail: 'Your peers are not affected. The muster command still reaches them.',
        buttons: ['Try Again', 'Quit'],
      })
      .then(({ response }) => (response === 0 ? this.load() : app.quit()))
  }
}
