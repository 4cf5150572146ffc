import { type Message, type MessageBus, messageType, sessionBus } from 'dbus-native'
import { messageOf } from '#shared/refusal'

/** A desktop service that is silent for this long is taken to be absent. */
const ANSWER_WITHIN_MS = 10_000

/** The Linux desktop's bus: the same one that Chromium puts the tray icon on, or else null. */
export function joinSessionBus(): MessageBus | null {
  const busAddress = process.env.DBUS_SESSION_BUS_ADDRESS
  // Chromium writes `disabled:` where there is none.
  if (!busAddress || busAddress === 'disabled:') return null
  const report = (error: unknown): void =>
    console.error(`muster: no notifications or tray: ${messageOf(error)}`)
  try {
    const bus = sessionBus({ busAddress, timeout: ANSWER_WITHIN_MS })
    bus.connection.on('error', report)
    return bus
  } catch (error) {
    report(error)
    return null
  }
}

/** Hears the signals of an interface from whoever owns the name `sender`, now or later. */
export function onSignals(
  bus: MessageBus,
  match: { sender: string; interface: string; arg0?: string },
  listener: (signal: Message) => void,
): void {
  const terms = Object.entries({ type: 'signal', ...match }).map(([key, is]) => `${key}='${is}'`)
  // It fails only with the connection, which is reported.
  bus.addMatch(terms.join(',')).catch(() => null)
  bus.connection.on('message', (message: Message) => {
    if (message.type !== messageType.signal || message.interface !== match.interface) return
    if (match.arg0 === undefined || message.body?.[0] === match.arg0) listener(message)
  })
}

export function onOwnerChanged(bus: MessageBus, name: string, listener: () => void): void {
  const daemon = 'org.freedesktop.DBus'
  onSignals(bus, { sender: daemon, interface: daemon, arg0: name }, listener)
}
