import { expect, onTestFinished, test, vi } from 'vitest'
import { backupsAmong, nameOf, surplus } from './rotation'
import { Schedule } from './schedule'

const MINUTE = 60_000
const HOUR = 60 * MINUTE

test('a backup follows a change, at most hourly, and an idle fleet has no timer', async () => {
  vi.useFakeTimers({ now: 100 * HOUR })
  onTestFinished(() => void vi.useRealTimers())
  const made = []
  let works = true
  const schedule = new Schedule({
    lastAt: () => made.at(-1) ?? 0,
    backUp: async () => works && made.push(Date.now()) > 0,
  })
  expect(vi.getTimerCount()).toBe(0)
  for (let minute = 0; minute < 120; minute++) {
    schedule.changed()
    await vi.advanceTimersByTimeAsync(MINUTE)
  }
  await vi.advanceTimersByTimeAsync(24 * HOUR)
  expect(made.map((at) => (at - 100 * HOUR) / MINUTE)).toEqual([5, 65, 125])
  expect(vi.getTimerCount()).toBe(0)

  works = false
  schedule.changed()
  await vi.advanceTimersByTimeAsync(10 * MINUTE)
  works = true
  await vi.advanceTimersByTimeAsync(HOUR)
  expect(made).toHaveLength(4)
  expect(schedule.close()).toBe(false)
})

test('rotation keeps the latest, one for each earlier day, and what is on offer', () => {
  const [offered, upgrade] = [nameOf(0, 'regular'), nameOf(1, 'upgrade')]
  let names = [offered, upgrade]
  for (let hour = 1; hour <= 24 * 10 + 12; hour++) {
    names.push(nameOf(hour * HOUR, 'regular'))
    const doomed = surplus(backupsAmong([...names, 'mine.db', '.partial']), [offered])
    expect(names).toEqual(expect.arrayContaining(doomed))
    names = names.filter((name) => !doomed.includes(name))
  }
  const hours = [191, 215, 239, 250, 251, 252]
  expect(names).toEqual([offered, upgrade, ...hours.map((hour) => nameOf(hour * HOUR, 'regular'))])
})
