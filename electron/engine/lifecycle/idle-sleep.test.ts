import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { adapters } from '#adapters/registry'
import { clock } from '#shared/time/clock'
import { TestMachine } from './test-machine'

const AGENT = adapters.find(({ runtime }) => runtime.kind === 'agent').runtime.id
const MINUTE = 60_000

beforeEach(() => void vi.useFakeTimers({ now: 1_800_000_000_000 }))
afterEach(() => void vi.useRealTimers())

test.each([8, -8])(
  'a clock that jumps %i hours neither hastens nor delays sleep',
  async (hours) => {
    const machine = new TestMachine()
    await machine.startEngine()
    onTestFinished(clock.watch())
    machine.change({ sleepAfter: 10 })
    const peer = machine.add({ name: 'ada', runtime: AGENT })
    machine.lifecycle.wake(peer)
    await machine.pass(0)
    machine.becomeReady(peer)

    await machine.pass(4 * MINUTE)
    vi.setSystemTime(Date.now() + hours * 60 * MINUTE)
    await machine.pass(6 * MINUTE - 1)
    expect(machine.fleet.get(peer).status.state).toBe('live')
    await machine.pass(1)
    expect(machine.fleet.get(peer).status.state).toBe('asleep')
  },
)
