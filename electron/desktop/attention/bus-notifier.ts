import { type MessageBus, Variant } from 'dbus-native'
import { z } from 'zod'
import { messageOf } from '#shared/refusal'
import type { Notifier, NotifierListener } from './notifier'
import { onOwnerChanged, onSignals } from './session-bus'
import { escapeMarkup, type NotificationText } from './wording'

const SERVICE = 'org.freedesktop.Notifications'
const PATH = '/org/freedesktop/Notifications'
const NEW = 0
const DESKTOPS_OWN_TIMEOUT = -1
/** Low urgency keeps a desktop from raising the banner again. */
const QUIETLY = { urgency: new Variant('y', 0), 'suppress-sound': new Variant('b', true) }

/**
 * For Linux. Electron's own notifications wait for the desktop on the main thread, so one that
 * hangs would stall the engine and every keystroke. They also cannot tell whether it reads markup.
 */
export class BusNotifier implements Notifier {
  readonly #bus: MessageBus
  readonly #icon: string
  #id: number | null = null
  #turn: Promise<void> = Promise.resolve()
  /** Counts alerts and withdrawals, each of which outdates whatever still waits for its turn. */
  #generation = 0

  constructor(bus: MessageBus, icon: string, listener: NotifierListener) {
    this.#bus = bus
    this.#icon = icon
    const gone = (): void => {
      if (this.#id === null) return
      this.#id = null
      listener.dismissed()
    }
    onSignals(bus, { sender: SERVICE, interface: SERVICE }, ({ member, body }) => {
      if (body?.[0] !== this.#id) return
      if (member === 'ActionInvoked') listener.clicked()
      if (member === 'NotificationClosed') gone()
    })
    // Another server may give the same id to another program's notification.
    onOwnerChanged(bus, SERVICE, gone)
  }

  alert(text: NotificationText): void {
    this.withdraw()
    this.#inTurn(() => this.#notify(text, NEW))
  }

  amend(text: NotificationText): void {
    this.#inTurn(async () => {
      if (this.#id !== null) await this.#notify(text, this.#id)
    })
  }

  withdraw(): void {
    this.#generation++
    this.#inTurn(async () => {
      const id = this.#id
      this.#id = null
      if (id !== null) await this.#call('CloseNotification', 'u', [id])
    })
  }

  async #notify({ title, body }: NotificationText, replaces: number): Promise<void> {
    const can = z.array(z.string()).parse(await this.#call('GetCapabilities'))
    const id = await this.#call('Notify', 'susssasa{sv}i', [
      'Muster',
      replaces,
      this.#icon,
      title,
      can.includes('body-markup') ? escapeMarkup(body) : body,
      can.includes('actions') ? ['default', 'Show'] : [],
      replaces === NEW ? {} : QUIETLY,
      DESKTOPS_OWN_TIMEOUT,
    ])
    this.#id = z.number().parse(id)
  }

  #inTurn(act: () => Promise<void>): void {
    const generation = this.#generation
    this.#turn = this.#turn
      .then(() => (generation === this.#generation ? act() : undefined))
      .catch((error) => console.error(`muster: a notification failed: ${messageOf(error)}`))
  }

  #call(member: string, signature?: string, body?: unknown[]): PromiseLike<unknown> {
    const target = { destination: SERVICE, path: PATH, interface: SERVICE, member }
    return this.#bus.invoke<unknown>({ ...target, ...(signature && body && { signature, body }) })
  }
}
