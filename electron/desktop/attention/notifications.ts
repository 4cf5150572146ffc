import type { MessageBus } from 'dbus-native'
import { assetPath } from '../assets'
import { type Announcements, announce, beginAnnouncements, type Scene } from './announce'
import { BusNotifier } from './bus-notifier'
import type { Matter } from './matters'
import { ElectronNotifier, type Notifier, type NotifierListener } from './notifier'
import { notificationText } from './wording'

/** Gives `announce` a clock, and carries out what it decides. */
export class Notifications {
  readonly #notifier: Notifier | null
  #state: Announcements | null = null
  #timer: NodeJS.Timeout | undefined

  constructor(bus: MessageBus | null, show: (matter?: Matter) => void) {
    this.#notifier = notifierFor(bus, {
      clicked: () => {
        show(this.#state?.shown[0])
        this.#withdraw()
      },
      dismissed: () => this.#forget(),
    })
  }

  follow(scene: Scene): void {
    const before = this.#state ?? beginAnnouncements(scene)
    const now = performance.now()
    const { state, alert, wakeAt } = announce(before, scene, now)
    this.#state = state
    clearTimeout(this.#timer)
    if (wakeAt !== null) this.#timer = setTimeout(() => this.follow(scene), wakeAt - now)

    if (alert) this.#notifier?.alert(notificationText(state.shown))
    else if (state.shown.length === before.shown.length) return
    else if (state.shown.length > 0) this.#notifier?.amend(notificationText(state.shown))
    else this.#withdraw()
  }

  close(): void {
    clearTimeout(this.#timer)
    this.#withdraw()
  }

  #withdraw(): void {
    this.#forget()
    this.#notifier?.withdraw()
  }

  #forget(): void {
    this.#state &&= { ...this.#state, shown: [] }
  }
}

function notifierFor(bus: MessageBus | null, listener: NotifierListener): Notifier | null {
  if (process.platform === 'darwin') return new ElectronNotifier(listener)
  return bus && new BusNotifier(bus, assetPath('icon.png'), listener)
}
