import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Refusal } from '../refusal'
import { Client } from './client'
import { PULSE_MS, withPulse } from './pulse'

const SILENCE_MS = 8000

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** An engine that answers nothing but probes, and those only until it is frozen. */
function connect() {
  const engine = { frozen: false, probes: 0, listener: null, close: vi.fn() }
  const silent = vi.fn(() => new Refusal('failed', 'It is frozen.'))
  const link = {
    send({ id, name }) {
      if (name !== 'engine.info') return
      engine.probes++
      if (!engine.frozen) engine.listener.frame({ type: 'result', id })
    },
    listen: (listener) => Object.assign(engine, { listener }),
    close: engine.close,
  }
  return { engine, silent, client: new Client(withPulse(link, SILENCE_MS, silent)) }
}

test('a call may take an hour while the engine answers', async () => {
  const { engine, silent, client } = connect()
  const call = client.call('peer.list', {})
  vi.advanceTimersByTime(3_600_000)
  engine.listener.frame({ type: 'result', id: 1, value: [] })
  expect(await call).toEqual([])
  expect(silent).not.toHaveBeenCalled()
})

test('an engine that talks is asked nothing', () => {
  const { engine } = connect()
  for (let count = 0; count < 10; count++) {
    engine.listener.frame({ type: 'event', name: 'notice' })
    vi.advanceTimersByTime(PULSE_MS)
  }
  expect(engine.probes).toBe(0)
})

test('a frozen engine ends the link and its calls', async () => {
  const { engine, silent, client } = connect()
  engine.frozen = true
  const call = client.call('peer.list', {})
  vi.advanceTimersByTime(PULSE_MS + SILENCE_MS - 1)
  expect(silent).not.toHaveBeenCalled()
  vi.advanceTimersByTime(1)
  await expect(call).rejects.toThrow('It is frozen.')
  expect([silent, engine.close].map(({ mock }) => mock.calls.length)).toEqual([1, 1])
  expect(vi.getTimerCount()).toBe(0)
})

test('a link that is closed leaves no timer, even if an answer still comes', () => {
  const { engine, client } = connect()
  engine.frozen = true
  vi.advanceTimersByTime(PULSE_MS)
  client.close()
  engine.listener.frame({ type: 'result', id: 0 })
  expect(vi.getTimerCount()).toBe(0)
})
