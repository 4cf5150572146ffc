import { Notification } from 'electron'
import type { NotificationText } from './wording'

/** Keeps one native notification. */
export interface Notifier {
  /** Replaces the notification with a new one, which interrupts the owner. */
  alert(text: NotificationText): void
  /** Changes the words of one that is still up, without interrupting. */
  amend(text: NotificationText): void
  withdraw(): void
}

export interface NotifierListener {
  clicked(): void
  /** The owner or the desktop has put it away. */
  dismissed(): void
}

/** For macOS. */
export class ElectronNotifier implements Notifier {
  readonly #listener: NotifierListener
  #current: Notification | null = null

  constructor(listener: NotifierListener) {
    this.#listener = listener
  }

  alert(text: NotificationText): void {
    this.withdraw()
    this.#current = new Notification(text)
      .on('click', () => this.#listener.clicked())
      .on('close', () => this.#listener.dismissed())
    this.#current.show()
  }

  /** Electron can only show it anew, which would interrupt, so the words stay. */
  amend(): void {}

  withdraw(): void {
    this.#current?.removeAllListeners().close()
    this.#current = null
  }
}
