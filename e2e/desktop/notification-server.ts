import { defineInterface, type MessageBus } from 'dbus-native'

const SERVICE = 'org.freedesktop.Notifications'
const PATH = '/org/freedesktop/Notifications'
const DISMISSED = 2
const CLOSED_BY_CALL = 3

interface Notice {
  id: number
  title: string
  body: string
  actions: string[]
}

/** The desktop's side of the freedesktop.org notification protocol. */
export class NotificationServer {
  capabilities = ['body', 'body-markup', 'actions']
  /** Each one that has ever interrupted, as it first read. */
  readonly alerts: Notice[] = []
  readonly #open = new Map<number, Notice>()
  readonly #bus: MessageBus

  constructor(bus: MessageBus) {
    this.#bus = bus
  }

  get open(): Notice[] {
    return [...this.#open.values()]
  }

  async start(): Promise<void> {
    const methods = {
      GetCapabilities: { out: { capabilities: 'as' }, handler: () => this.capabilities },
      CloseNotification: {
        in: { id: 'u' },
        handler: ({ id }: { id: number }) => this.#close(id, CLOSED_BY_CALL),
      },
      Notify: {
        // biome-ignore format: the protocol's arguments, in its order
        in: { app: 's', id: 'u', icon: 's', title: 's', body: 's', actions: 'as', hints: 'a{sv}', timeout: 'i' },
        out: { given: 'u' },
        handler: (notice: Notice) => this.#notify(notice),
      },
    }
    await this.#bus.export(PATH, defineInterface({ name: SERVICE, methods }))
    await this.#bus.ownName(SERVICE)
  }

  /** Clicks the one notification that is up. */
  click(): void {
    const [notice, ...others] = this.open
    if (!notice || others.length > 0) throw new Error(`${this.#open.size} notifications are up.`)
    this.#bus.sendSignal(PATH, SERVICE, 'ActionInvoked', 'us', [notice.id, notice.actions[0]])
  }

  dismissAll(): void {
    for (const { id } of this.open) this.#close(id, DISMISSED)
  }

  #notify({ id: replaces, title, body, actions }: Notice): number {
    const id = this.#open.has(replaces) ? replaces : this.alerts.length + 1
    const notice = { id, title, body, actions }
    if (!this.#open.has(id)) this.alerts.push(notice)
    this.#open.set(id, notice)
    return id
  }

  #close(id: number, reason: number): void {
    this.#open.delete(id)
    this.#bus.sendSignal(PATH, SERVICE, 'NotificationClosed', 'uu', [id, reason])
  }
}
