import { type MessageBus, variantValue } from 'dbus-native'
import { onOwnerChanged, onSignals } from './session-bus'

const WATCHER = 'org.kde.StatusNotifierWatcher'
const NO_AUTO_START = 2

/** Says whether a panel draws tray icons, now and at each change. Electron cannot tell. */
export function watchTrayHost(bus: MessageBus, listener: (present: boolean) => void): void {
  let latest = 0
  const ask = async (): Promise<void> => {
    const asked = ++latest
    const present = await bus
      .invoke<unknown>({
        destination: WATCHER,
        path: '/StatusNotifierWatcher',
        interface: 'org.freedesktop.DBus.Properties',
        member: 'Get',
        signature: 'ss',
        body: [WATCHER, 'IsStatusNotifierHostRegistered'],
        flags: NO_AUTO_START,
      })
      .then(
        (answer) => variantValue(answer) === true,
        () => false,
      )
    if (asked === latest) listener(present)
  }
  onOwnerChanged(bus, WATCHER, ask)
  onSignals(bus, { sender: WATCHER, interface: WATCHER }, ask)
  bus.connection.on('close', () => listener(false))
  void ask()
}
