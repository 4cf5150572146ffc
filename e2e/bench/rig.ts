import { setTimeout as sleep } from 'node:timers/promises'
import { withVirtualDisplay } from '../../scripts/setup/display.mjs'
import { Interruption } from '../../scripts/setup/task.mjs'
import { Sandbox } from '../harness/sandbox'
import { ScriptedModel } from '../model'
import type { Rig } from './scenario'

const SETTLE_MS = 10_000

/** Gives the body a rig, and ends all that it made, also when the run is interrupted. */
export async function withRig<T>(small: boolean, body: (rig: Rig) => Promise<T>): Promise<T> {
  const homes: Promise<void>[] = []
  let finish = (): void => {}
  const finished = new Promise<void>((resolve) => {
    finish = resolve
  })

  // Windows on one display would cover each other, and a covered window may skip its painting.
  const sandbox = (): Promise<Sandbox> =>
    new Promise((resolve, reject) => {
      const home = withVirtualDisplay(async ({ DISPLAY = '' }) => {
        const model = await ScriptedModel.start()
        const made = new Sandbox(model)
        delete made.env.WAYLAND_DISPLAY
        Object.assign(made.env, { DISPLAY, XDG_SESSION_TYPE: 'x11' })
        resolve(made)
        await finished
        await made.destroy()
        await model.close()
      })
      homes.push(home.catch(reject))
    })

  let interrupt = (): void => {}
  const interrupted = new Promise<never>((_, reject) => {
    interrupt = () => reject(new Interruption('It was interrupted.'))
  })
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt)
  try {
    const rig: Rig = {
      small,
      sandbox,
      peers: small ? 3 : 50,
      settle: (ms = SETTLE_MS) => sleep(small ? ms / 20 : ms),
      report: (text) => console.error(`  ${text}`),
    }
    return await Promise.race([body(rig), interrupted])
  } finally {
    finish()
    await Promise.all(homes)
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt)
  }
}
