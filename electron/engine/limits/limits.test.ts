import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { OWNER } from '#shared/peer'
import { Client } from '#shared/protocol/client'
import { clock, LOOK_EVERY_MS } from '#shared/time/clock'
import { serveFleet } from '../fleet/handlers'
import { Home } from '../home'
import { untilReady } from '../lifecycle/readiness'
import { AGENTS, TestOffice } from '../mail/test-office'
import { directLink } from '../server/direct-link'
import { Hub } from '../server/hub'
import { RESET_SLACK_MS } from './decide'
import { Limits } from './limits'

const [FIRST, SECOND] = AGENTS
const HOUR_MS = 3_600_000
const settle = (ms = 0) => vi.advanceTimersByTimeAsync(ms)

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** One running agent. `secondBoots` is how far a launch of the second runtime gets. */
function stage(settings, secondBoots = null) {
  const office = new TestOffice()
  const { fleet, runs } = office
  const { post, store } = office.mail
  const agent = office.add('ada', settings)
  const { id } = agent
  const record = () => fleet.get(id)
  const start = () => {
    if (secondBoots && record().config.runtime === SECOND)
      return fleet.update(id, { status: secondBoots })
    agent.start()
    fleet.update(id, { launch: { id: agent.launch } })
  }
  const end = (cause) => agent.end(cause, async () => fleet.update(id, { launch: null }))
  const lifecycle = {
    relaunch: vi.fn(async (_, change, stillWanted = () => true) => {
      if (!stillWanted()) return
      await end('replaced')
      change()
      start()
      await untilReady(fleet, id)
    }),
  }
  const notices = { add: (text) => office.notices.push(text) }
  new Limits({ fleet, runs, post, lifecycle, notices }).begin()
  const hub = new Hub()
  serveFleet({ hub, fleet, home: new Home('/nonexistent') }, { guestNames: () => [] })
  start()

  const send = async (body, from = OWNER) => {
    const [message] = await post.send(from, { to: [id], body })
    await settle()
    return message.id
  }
  const limit = async (unbegun, { cause = 'rate-limit', resetsIn = null, retrying = false }) => {
    const met = { cause, text: 'No.', resetsAt: resetsIn && Date.now() + resetsIn }
    agent.becomes('limited')
    runs.emit('event', runs.find(id), { type: 'limit', limit: met, retrying, unbegun })
    await settle()
  }
  const sleep = () => end('done').then(() => settle())
  const owner = new Client(directLink(hub, { role: 'owner' }))
  const heard = () => agent.record.at(-1)
  return { office, agent, store, lifecycle, owner, record, start, sleep, send, limit, heard }
}

test('what the owner edits or copies while a peer is failed over is its first runtime', async () => {
  const { agent, owner, record, send, limit } = stage({ failover: SECOND, model: 'old' })
  await limit(await send('task'), { resetsIn: HOUR_MS })
  const update = (changes) => owner.call('peer.update', { peer: agent.id, changes })

  expect(await owner.call('peer.duplicate', { peer: agent.id })).toMatchObject({
    runtime: FIRST,
    model: 'old',
    failover: SECOND,
  })
  await expect(update({ failover: FIRST })).rejects.toThrow()
  await expect(update({ disallowedTools: ['Bash'] })).rejects.toThrow(/second runtime/)
  await update({ model: 'new', description: 'edited' })
  expect(record().config).toMatchObject({ runtime: SECOND, model: null, description: 'edited' })

  await settle(HOUR_MS + RESET_SLACK_MS)
  expect(record().config).toMatchObject({ runtime: FIRST, model: 'new', description: 'edited' })
})

test('a second runtime that is not logged in gives the message back', async () => {
  const { agent, record, send, limit, heard } = stage({ failover: SECOND })
  const conversation = record().conversation.id
  const task = await send('task')
  await limit(task, { resetsIn: HOUR_MS })
  expect(agent.ids).toEqual([task, task])
  await limit(task, { cause: 'login', retrying: true })
  expect(record().config.runtime).toBe(FIRST)

  await settle(HOUR_MS + RESET_SLACK_MS)
  expect(agent.record).toHaveLength(3)
  expect(heard()).toMatchObject({ conversation, text: expect.stringContaining('Go on where') })
})

test('a second runtime that waits at a boot dialog is left at the reset', async () => {
  const atDialog = { state: 'starting', pid: 1, activity: 'needs-you', detail: 'Log in' }
  const { record, send, limit, heard } = stage({ failover: SECOND }, atDialog)
  await limit(await send('task'), { resetsIn: HOUR_MS })
  expect(record().config.runtime).toBe(SECOND)

  await settle(HOUR_MS + RESET_SLACK_MS)
  expect(record().config.runtime).toBe(FIRST)
  expect(heard().text).toContain('Go on where')
})

test('retries that a failed failover has ended are taken up again, with no second failover', async () => {
  const failed = { state: 'failed', reason: 'Not installed.' }
  const { lifecycle, record, send, limit, heard } = stage({ failover: SECOND }, failed)
  await limit(await send('task'), { cause: 'overload', retrying: true })
  expect(heard().text).toContain('Go on with your last message')

  await limit(heard().id, { cause: 'overload', retrying: true })
  expect(record().config.runtime).toBe(FIRST)
  expect(lifecycle.relaunch).toHaveBeenCalledTimes(2)
})

test('an ephemeral peer does not go back into the session of an earlier message', async () => {
  const { record, send, limit, sleep } = stage({ failover: SECOND, presence: 'ephemeral' })
  await limit(await send('task'), { resetsIn: HOUR_MS })
  await settle(HOUR_MS + RESET_SLACK_MS)
  expect(record().config.runtime).toBe(SECOND)
  await sleep()
  expect(record()).toMatchObject({ config: { runtime: FIRST }, status: { state: 'asleep' } })
})

test('a message that an ephemeral session never began is failed, and can be retried', async () => {
  const { office, agent, store, start, send, limit, sleep } = stage({ presence: 'ephemeral' })
  const task = await send('task')
  await limit(task, { cause: 'overload' })
  await sleep()
  expect(store.entry(task)).toMatchObject({ status: 'failed', deliveredAt: null })

  office.mail.ledger.retry(task)
  start()
  await settle()
  expect(agent.ids).toEqual([task, task])
})

test('an ephemeral peer that has slept goes on at the reset in the session that was limited', async () => {
  const { office, record, send, limit, sleep, heard } = stage({ presence: 'ephemeral' })
  const conversation = record().conversation.id
  await limit(await send('task'), { resetsIn: HOUR_MS })
  await sleep()
  await settle(HOUR_MS + RESET_SLACK_MS)
  expect(office.wakes).toEqual([])
  expect(heard()).toMatchObject({ conversation, text: expect.stringContaining('Go on where') })
})

test("a refused login holds other peers' mail through a sleep, until the next start", async () => {
  const { office, start, send, limit, sleep, heard } = stage({})
  await limit(await send('task'), { cause: 'login' })
  const held = await send('more', office.add('bob').id)
  await sleep()
  expect(office.wakes).toEqual([])

  start()
  await settle()
  expect(heard().id).toBe(held)
})

test("a held note of Muster's does not keep back its word to go on", async () => {
  const { office, agent, send, limit, sleep } = stage({})
  await limit(await send('task'), { resetsIn: HOUR_MS })
  await sleep()
  await office.mail.post.send('muster', { to: [agent.id], body: 'note', topic: 'failover' })
  await settle(HOUR_MS + RESET_SLACK_MS)
  expect(office.wakes).toEqual([agent.id])
})

test('a limit that was reset while the laptop slept lets the peer go on soon after waking', async () => {
  onTestFinished(clock.watch())
  const { send, limit, heard } = stage({})
  await limit(await send('task'), { resetsIn: HOUR_MS })
  vi.setSystemTime(Date.now() + HOUR_MS / 2)
  await settle(60_000)
  expect(heard().text).toContain('task')
  vi.setSystemTime(Date.now() + HOUR_MS)
  await settle(LOOK_EVERY_MS + 1)
  expect(heard().text).toContain('Go on where')
})
