import type { Result } from '#shared/protocol/commands'
import { messageOf } from '#shared/refusal'
import { Alarm } from '#shared/time/alarm'
import type { Core } from '../core'
import { loginEnvironment } from '../environment/login'
import { cleanUp } from './clean-up'

const HOUR_MS = 3_600_000
const DAY_MS = 24 * HOUR_MS
/** An engine that is started often must still get to it, and not while it starts. */
const FIRST_CLEAN_UP_MS = 5 * 60_000

/** Cleans up every workspace when it is asked to, and as often as the settings say. */
export function keepClean(
  { hub, settings, notices, onClose }: Core,
  declared: () => [name: string, path: string][],
): void {
  const clean = async (dryRun = false): Promise<Result<'workspace.clean'>> => {
    const { cleanTmpDays, cleanTmpMb } = settings.current
    const bounds = { before: Date.now() - cleanTmpDays * DAY_MS, bytes: cleanTmpMb * 2 ** 20 }
    const { env } = await loginEnvironment()
    const reports: Result<'workspace.clean'> = []
    for (const [name, path] of declared()) {
      const done = await cleanUp(path, bounds, env, dryRun).catch(messageOf)
      const [scraps, problem] = typeof done === 'string' ? [[], done] : [done, null]
      reports.push({
        name,
        files: scraps.length,
        bytes: scraps.reduce((sum, { bytes }) => sum + bytes, 0),
        problem,
      })
    }
    return reports
  }
  hub.handle('workspace.clean', ({ dryRun }) => clean(dryRun))

  const began = Date.now()
  let cleanedAt: number | null = null
  const look = (): void => {
    const { cleanTmp, cleanTmpHours } = settings.current
    const every = cleanTmpHours * HOUR_MS
    const due = cleanedAt === null ? began + Math.min(every, FIRST_CLEAN_UP_MS) : cleanedAt + every
    const now = Date.now()
    alarm.set(cleanTmp ? due : null)
    if (!cleanTmp || (now < due && due - now <= every)) return
    cleanedAt = now
    alarm.set(now + every)
    void clean().then((reports) => {
      for (const { name, problem } of reports)
        if (problem) notices.add(`Cannot clean up ${name}: ${problem}`)
    })
  }
  const alarm = new Alarm(look)
  settings.on('changed', look)
  onClose(() => alarm.set(null))
  look()
}
