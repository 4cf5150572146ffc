import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '#shared/refusal'
import type { Sandbox } from '../../harness/sandbox'
import { connectAsOwner } from '../../world/engine'
import { soFar } from '../checks'
import { Broken, type Fault, type Stage } from '../fault'
import { until } from '../patience'
import { SmallDisk, whyNoSmallDisk } from './small-disk'

/** Enough for the window's caches and a long run's recordings. It costs memory only while it is full. */
const DISK_MB = 256
/** A few blocks make writes fail halfway, which none makes them fail at once. */
const BLOCKS_LEFT = [0, 0, 1, 3, 12]
const TOLD = 'the owner is told of a full disk once, and Muster recovers by itself'
const WHOLE = 'a full disk cuts no file short'

const disks = new WeakMap<Sandbox, SmallDisk>()

function untilDiskIs(full: boolean, stage: Stage): Promise<void> {
  const banner = stage.window.page.getByRole('alert').filter({ hasText: 'The disk is full' })
  return until(async () => {
    const { diskFull } = await stage.call('store.status', {})
    const shown = (await banner.count()) > 0
    return diskFull === full && shown === full
      ? []
      : [soFar(TOLD, `full: ${full}, but the engine says ${diskFull} and the window ${shown}`)]
  })
}

function settingsOf({ musterHome }: Sandbox): string {
  const path = join(musterHome, 'settings.json')
  return statSync(path, { throwIfNoEntry: false }) ? readFileSync(path, 'utf8') : ''
}

/** Either the change is stored whole, or it is refused with the reason and the file is as it was. */
async function changeSettings(stage: Stage, editor: string): Promise<void> {
  const before = settingsOf(stage.sandbox)
  const refusal = await stage.call('settings.update', { editor }).then(() => null, messageOf)
  const after = settingsOf(stage.sandbox)
  if (refusal === null ? JSON.parse(after).editor !== editor : after !== before)
    throw new Broken(WHOLE, `settings.json is now ${JSON.stringify(after.slice(0, 200))}`)
  if (refusal !== null && !/disk .*is full/.test(refusal))
    throw new Broken(TOLD, `a change of settings was refused with: ${refusal}`)
}

/** Gives the way to stop, which says how often the owner was told of a full disk from now until then. */
async function countNotices({ sandbox }: Stage): Promise<() => number> {
  const client = await connectAsOwner(sandbox.env)
  // The earlier notices come before the answer.
  await client.call('fleet.subscribe', {})
  let times = 0
  client.on('notice', ({ text }) => {
    if (/is full|ENOSPC/.test(text)) times++
  })
  return () => {
    client.close()
    return times
  }
}

export const diskFaults: Fault[] = [
  {
    kind: 'disk-full',
    unavailable: whyNoSmallDisk,
    async prepare(sandbox) {
      const disk = await SmallDisk.mount(sandbox, DISK_MB)
      disks.set(sandbox, disk)
      return { prefix: disk.prefix }
    },
    async strike(stage, random) {
      const disk = disks.get(stage.sandbox)
      if (!disk) throw new Error('The sandbox has no small disk.')
      const blocks = random.pick(BLOCKS_LEFT)
      const pid = stage.enginePid()
      const timesTold = await countNotices(stage)
      disk.fill(blocks)
      await changeSettings(stage, `ed${random.int(1, 1_000_000)}`)
      await untilDiskIs(true, stage)
      return {
        what: `MUSTER_HOME is full but for ${blocks} blocks`,
        async heal() {
          disk.free()
          await untilDiskIs(false, stage)
          if (stage.enginePid() !== pid) throw new Broken(TOLD, 'the engine did not stay up')
          const times = timesTold()
          if (times !== 1) throw new Broken(TOLD, `the owner was told ${times} times`)
        },
      }
    },
  },
]
