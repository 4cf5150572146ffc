import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sessionBus } from 'dbus-native'
import type { Sandbox } from '../harness/sandbox'
import { test as base, expect } from '../pages/test'
import { NotificationServer } from './notification-server'
import { Panel } from './panel'

export { expect }

interface Desktop {
  /** For `open`, and for a second start of the app. */
  env: Record<string, string>
  notifications: NotificationServer
  /** Not started, as on a desktop with no tray. */
  panel: Panel
}

/** It names no service folders, so the bus can start none of this machine's programs. */
const busConfig = (socket: string): string => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>`

async function startBus(sandbox: Sandbox): Promise<string> {
  const config = join(sandbox.root, 'bus.conf')
  writeFileSync(config, busConfig(join(sandbox.root, 'bus')))
  const args = [`--config-file=${config}`, '--nofork', '--print-address']
  const { child, output, ended } = sandbox.spawn('dbus-daemon', args)
  await Promise.race([once(child.stdout, 'data'), ended])
  if (!output.stdout) throw new Error(`dbus-daemon did not start: ${output.stderr}`)
  return output.stdout.trim()
}

/** A Linux desktop: a private bus, with a notification server and a panel on it. */
export const test = base.extend<{ desktop: Desktop }>({
  desktop: async ({ sandbox }, use) => {
    const busAddress = await startBus(sandbox)
    const bus = sessionBus({ busAddress })
    const notifications = new NotificationServer(bus)
    await notifications.start()
    const env = { DBUS_SESSION_BUS_ADDRESS: busAddress }
    await use({ env, notifications, panel: new Panel(bus) })
    await bus.close()
  },
})
