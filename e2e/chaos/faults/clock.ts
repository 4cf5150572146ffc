import { CLOCK_UNAVAILABLE, MovableClock } from '../../harness/clock'
import type { Sandbox } from '../../harness/sandbox'
import { soFar } from '../checks'
import type { Fault, Launch, Stage } from '../fault'
import { until } from '../patience'

const HOUR_SECONDS = 3600
/** Longer than an agent may be idle, and now and then past midnight. */
const SLEEP_SECONDS = { least: 2 * HOUR_SECONDS, most: 14 * HOUR_SECONDS }
const BACK_SECONDS = [20, 300, HOUR_SECONDS, 9 * HOUR_SECONDS]
/** Timers count a sleep on some systems, and then all that are due fire on waking. */
const COUNTED_SLEEP = { ms: 16_000, oneIn: 12 }

const NOTICES = 'the engine notices a jump of the clock'

const clocks = new WeakMap<Sandbox, MovableClock>()

function prepare(sandbox: Sandbox): Launch {
  if (clocks.has(sandbox)) return {}
  return { env: clockOf(sandbox).env }
}

function clockOf(sandbox: Sandbox): MovableClock {
  const clock = clocks.get(sandbox) ?? new MovableClock(sandbox)
  clocks.set(sandbox, clock)
  return clock
}

/** Gives the wait for the engine's own note of the jump, which also proves that there was one. */
async function jump(
  { sandbox }: Stage,
  seconds: number,
  make: (clock: MovableClock) => Promise<void> | void,
): Promise<() => Promise<void>> {
  const clock = clockOf(sandbox)
  const known = new Set(clock.noticed().map(({ before }) => before))
  await make(clock)
  // A stall of the engine adds to a jump, so only its direction is held to.
  const noticed = (): boolean =>
    clock.noticed().some(({ before, ms }) => !known.has(before) && ms / 1000 / seconds > 0.25)
  return () => until(() => (noticed() ? [] : [soFar(NOTICES, `it noted none of ${seconds} s`)]))
}

const common = { prepare, unavailable: (): string | null => CLOCK_UNAVAILABLE }

export const clockFaults: Fault[] = [
  {
    ...common,
    kind: 'clock-sleep',
    async strike(stage, random) {
      const seconds = random.int(SLEEP_SECONDS.least, SLEEP_SECONDS.most)
      const counted = random.int(1, COUNTED_SLEEP.oneIn) === 1
      const heal = await jump(stage, seconds, (clock) =>
        clock.sleep(seconds, counted ? COUNTED_SLEEP.ms : undefined),
      )
      const timers = counted ? `, of which timers see ${COUNTED_SLEEP.ms} ms` : ''
      return { what: `every process sleeps for ${seconds} s${timers}`, heal }
    },
  },
  {
    ...common,
    kind: 'clock-back',
    async strike(stage, random) {
      const seconds = random.pick(BACK_SECONDS)
      const heal = await jump(stage, -seconds, (clock) => clock.move(-seconds))
      return { what: `the wall clock is set back by ${seconds} s`, heal }
    },
  },
]
