import type { IncomingHttpHeaders } from 'node:http'
import type { WebSetup } from '#adapters/routers/web'
import { isLoopback } from '#shared/router'

export const MAX_FAILURES = 10
export const FAILURES_WITHIN_MS = 60_000
export const ADDRESSES_REMEMBERED = 1000

/**
 * The origin that a request was made to, or null if its Host is not one of ours, as after DNS
 * rebinding. Loopback passes on any port, since a tunnel has its own.
 */
export function originOf(host: string | undefined, setup: WebSetup): string | null {
  if (!host || !/^[\w.:[\]-]+$/.test(host)) return null
  const scheme = setup.tls ? 'https' : 'http'
  const outside = setup.origin ? new URL(setup.origin) : null
  if (outside && URL.parse(`${outside.protocol}//${host}`)?.origin === outside.origin)
    return outside.origin
  const url = URL.parse(`${scheme}://${host}`)
  const own = url?.origin === new URL(`${scheme}://${setup.host}:${setup.port}`).origin
  return url && (own || isLoopback(url.hostname)) ? url.origin : null
}

/** Whether our own page sent it. A proxy in front may have put its target in the Host. */
export function isOwnPage({ host, origin }: IncomingHttpHeaders, setup: WebSetup): boolean {
  const addressed = originOf(host, setup)
  return addressed !== null && (origin === addressed || origin === setup.origin)
}

/** Counts the wrong codes and credentials of each address. */
export class Failures {
  readonly #times = new Map<string, number[]>()

  note(address: string, now: number): void {
    const times = [...this.#recent(address, now), now].slice(-MAX_FAILURES)
    this.#times.delete(address)
    this.#times.set(address, times)
    const [oldest] = this.#times.keys()
    if (oldest !== undefined && this.#times.size > ADDRESSES_REMEMBERED) this.#times.delete(oldest)
  }

  tooMany(address: string, now: number): boolean {
    return this.#recent(address, now).length >= MAX_FAILURES
  }

  #recent(address: string, now: number): number[] {
    return (this.#times.get(address) ?? []).filter((at) => now - at < FAILURES_WITHIN_MS)
  }
}
