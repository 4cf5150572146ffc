import type {
  CallName,
  CallParams,
  CallResult,
  DesktopEvents,
  Preloaded,
  SignalName,
  SignalParams,
} from '#shared/desktop'
import { Refusal } from '#shared/refusal'

declare global {
  interface Window {
    muster: Preloaded<File>
  }
}

const preloaded = window.muster
const listeners = new Map<string, Set<(payload: unknown) => void>>()

preloaded.listen((name, payload) => {
  for (const listener of listeners.get(name) ?? []) listener(payload)
})

/** Typed access to the table in `shared/desktop.ts`. */
export const desktop = {
  platform: preloaded.platform,
  demo: preloaded.demo,
  pathOf: preloaded.pathOf,

  async call<N extends CallName>(name: N, params: CallParams<N>): Promise<CallResult<N>> {
    const reply = await preloaded.call(name, params)
    if (!reply.ok) throw new Refusal(reply.code, reply.message)
    return reply.value as CallResult<N>
  },

  signal<N extends SignalName>(name: N, params: SignalParams<N>): void {
    preloaded.signal(name, params)
  },

  /** Returns a function that removes the listener. */
  on<N extends keyof DesktopEvents>(
    name: N,
    listener: (payload: DesktopEvents[N]) => void,
  ): () => void {
    const named = listeners.get(name) ?? new Set()
    const untyped = (payload: unknown): void => listener(payload as DesktopEvents[N])
    listeners.set(name, named.add(untyped))
    return () => named.delete(untyped)
  },
}
