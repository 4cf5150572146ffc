import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import type { JsMsg } from '@nats-io/jetstream'
import type { z } from 'zod'
import { CONSOLE } from '#shared/host'
import { Refusal } from '#shared/refusal'
import type { RelayKeys, RelayPlace, RelayStatus } from '#shared/relay'
import { readRecord, writeRecord } from '../files/record-file'
import type { Membership } from '../members/membership'
import { Credential, newCredential, unseal } from './credential'
import { originOf } from './subjects'
import type { Session, Tether } from './tether'

/** A new machine's first words may come before the console's word of it. */
const STRANGER = { tries: 10, everyMs: 1000 }

/** This machine's credential for the relay, and its engine's connection. With no place, it loads and does nothing. */
export class Relay extends EventEmitter<{ session: [Session]; changed: [] }> {
  readonly #path: string
  readonly #membership: Membership
  #credential: Credential | null
  #tether: Tether | null = null
  #working = false

  constructor(path: string, membership: Membership, notify: (text: string) => void) {
    super()
    this.#path = path
    this.#membership = membership
    this.#credential = readRecord(path, Credential, notify)
  }

  get session(): Session | null {
    return this.#tether?.session ?? null
  }

  get status(): RelayStatus | null {
    const place = this.#credential?.place
    if (!place) return null
    const { server, tls } = place
    return {
      server,
      tls,
      keeper: null,
      cutOff: [],
      connected: this.session !== null,
      problem: this.#tether?.problem ?? null,
    }
  }

  require(): Session {
    if (this.session) return this.session
    const { status } = this
    throw status
      ? new Refusal(
          'conflict',
          `The relay at ${status.server} is out of reach. ${status.problem ?? ''}`.trim(),
        )
      : new Refusal('not-found', 'That needs a relay. Set one up with: muster relay init')
  }

  begin(): void {
    this.#working = true
    void this.#reconnect()
  }

  async close(): Promise<void> {
    this.#working = false
    await this.#reconnect()
  }

  async keys(fresh: boolean): Promise<RelayKeys> {
    const credential = (!fresh && this.#credential) || (await newCredential())
    this.#keep(credential)
    return credential.keys
  }

  join(place: RelayPlace | null): void {
    if (this.#credential) this.#keep({ ...this.#credential, place })
  }

  /** What a machine of the fleet has sealed. Anything else is left for a while, and then dropped. */
  open<T>(
    message: Pick<JsMsg, 'subject' | 'data'> & Partial<JsMsg>,
    schema: z.ZodType<T>,
  ): { from: string; value: T } | null {
    const from = originOf(message.subject)
    const signer =
      from === CONSOLE ? this.#credential?.place?.consoleSigner : this.#membership.signerOf(from)
    const value = unseal(message, signer ?? null, schema)
    if (value !== null) return { from, value }
    if (!signer && (message.info?.deliveryCount ?? 0) < STRANGER.tries)
      message.nak?.(STRANGER.everyMs)
    else message.term?.()
    return null
  }

  #keep(credential: Credential): void {
    if (isDeepStrictEqual(credential, this.#credential)) return
    this.#credential = writeRecord(this.#path, credential)
    void this.#reconnect()
  }

  async #reconnect(): Promise<void> {
    const [credential, earlier] = [this.#credential, this.#tether]
    this.#tether = null
    this.emit('changed')
    await earlier?.close()
    if (!credential?.place || !this.#working) return
    const { Tether } = await import('./tether')
    if (credential !== this.#credential || !this.#working || this.#tether) return
    this.#tether = new Tether(credential, credential.place)
      .on('session', (session) => this.emit('session', session))
      .on('changed', () => this.emit('changed'))
  }
}
