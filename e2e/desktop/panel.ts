import { defineInterface, type HandlerContext, type MessageBus, Variant } from 'dbus-native'

const WATCHER = 'org.kde.StatusNotifierWatcher'
const ITEM = 'org.kde.StatusNotifierItem'
const MENU = 'com.canonical.dbusmenu'

type Layout = [id: number, properties: { label?: string }, children: Layout[]]

/** A panel with a tray, by the StatusNotifier and dbusmenu protocols. It holds one icon. */
export class Panel {
  readonly #bus: MessageBus
  #item: { destination: string; path: string } | null = null

  constructor(bus: MessageBus) {
    this.#bus = bus
  }

  async start(): Promise<void> {
    const register = ({ service }: { service: string }, { sender = '' }: HandlerContext): void => {
      // An item gives its name, its path, or both.
      const [, name, path] = /^([^/]*)(.*)$/.exec(service) ?? []
      this.#item = { destination: name || sender, path: path || '/StatusNotifierItem' }
    }
    const watcher = defineInterface({
      name: WATCHER,
      methods: { RegisterStatusNotifierItem: { in: { service: 's' }, handler: register } },
      properties: { IsStatusNotifierHostRegistered: { type: 'b', access: 'read', value: true } },
    })
    await this.#bus.export('/StatusNotifierWatcher', watcher)
    await this.#bus.ownName(WATCHER)
  }

  async stop(): Promise<void> {
    this.#item = null
    await this.#bus.releaseName(WATCHER)
  }

  /** The menu as it is drawn. Empty until there is an icon. */
  async labels(): Promise<string[]> {
    return this.#item ? (await this.#entries()).map(({ label }) => label) : []
  }

  async choose(label: string): Promise<void> {
    const entry = (await this.#entries()).find((one) => one.label === label)
    if (!entry) throw new Error(`The tray has no entry "${label}".`)
    await this.#callMenu('Event', 'isvu', [entry.id, 'clicked', new Variant('i', 0), 0])
  }

  async tooltip(): Promise<string> {
    return (await this.#property<[string, unknown, string]>('ToolTip'))[2]
  }

  /** Differs between two pictures, whether they come as pixels or by name. */
  async icon(): Promise<string> {
    const { IconName, IconPixmap } = await this.#properties()
    return JSON.stringify([IconName, IconPixmap])
  }

  async #entries(): Promise<{ id: number; label: string }[]> {
    const [, layout] = await this.#callMenu<[number, Layout]>('GetLayout', 'iias', [0, -1, []])
    // An underscore marks a mnemonic and is not drawn, unless it is doubled.
    return layout[2].flatMap(([id, { label }]) =>
      label ? [{ id, label: label.replace(/_(.?)/g, '$1') }] : [],
    )
  }

  async #callMenu<T>(member: string, signature: string, body: unknown[]): Promise<T> {
    const path = await this.#property<string>('Menu')
    return this.#bus.invoke<T>({ ...this.#item, path, interface: MENU, member, signature, body })
  }

  async #property<T>(name: string): Promise<T> {
    return (await this.#properties())[name] as T
  }

  async #properties(): Promise<Record<string, unknown>> {
    const getAll = { interface: 'org.freedesktop.DBus.Properties', member: 'GetAll' }
    return this.#bus.invoke({ ...this.#item, ...getAll, signature: 's', body: [ITEM] })
  }
}
