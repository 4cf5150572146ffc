import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { clock } from '#shared/time/clock'
import { NOTICE } from './doorbell'
import { COURIER_LEASE_MS, MAX_ATTEMPTS } from './ledger'
import { RALLY_MS } from './ping-pong'
import { DOUBT_MS } from './round'
import { AGENTS, TestOffice } from './test-office'
import { MAX_FRUITLESS_WAKES } from './waker'

let office: TestOffice
beforeEach(() => {
  vi.useFakeTimers()
  office = new TestOffice()
})
afterEach(() => {
  office.close()
  vi.useRealTimers()
})

const settle = (ms = 0) => vi.advanceTimersByTimeAsync(ms)
const get = (id) => office.mail.post.get(id)

async function send(to, from = 'owner', more = {}) {
  const [{ id }] = await office.mail.post.send(from, { to: [to.id], body: 'hello', ...more })
  await settle()
  return id
}

function live(name, settings) {
  const agent = office.add(name, settings)
  agent.start()
  return agent
}

test('a new engine looks for what the last one handed over, without waiting for the lease', async () => {
  const ada = live('ada')
  ada.fates = ['lost', 'unconfirmed']
  const id = await send(ada)
  for (const attempts of [1, 2]) {
    expect(get(id)).toMatchObject({ status: 'delivering', attempts })
    office.crash()
    await settle()
  }
  expect(get(id)).toMatchObject({ status: 'delivered', attempts: 2 })
  expect(ada.ids).toEqual([id])
})

test('a message that is never taken fails, lets the next go, and can be tried again', async () => {
  const ada = live('ada')
  ada.fates = Array(MAX_ATTEMPTS).fill('lost')
  const [first, second] = [await send(ada), await send(ada)]
  await settle(COURIER_LEASE_MS * MAX_ATTEMPTS)
  expect(office.notices).toEqual(['A message to ada failed: it was not taken in 5 attempts.'])
  office.mail.ledger.retry(first)
  await settle()
  expect(ada.ids).toEqual([second, first])
  expect(() => office.mail.ledger.retry(first)).toThrow(/is delivered/)
})

test('doubt lasts as long as a turn, and then fails the message instead of doubling it', async () => {
  const ada = live('ada')
  ada.fates = ['slow']
  const id = await send(ada)
  ada.becomes('working')
  await settle(DOUBT_MS * 10)
  expect(get(id)).toMatchObject({ status: 'queued', reason: expect.stringMatching(/no receipt/) })
  expect(vi.getTimerCount()).toBe(0)
  ada.becomes('idle')
  await settle(DOUBT_MS + 5000)
  expect(get(id)).toMatchObject({ status: 'failed', attempts: 1 })
  ada.land()
  expect(get(id)).toMatchObject({ status: 'delivered', reason: null })
})

test.each([
  [true, 1],
  [false, 2],
])('a retry sends again unless the record, readable: %s, has it', async (readable, times) => {
  const ada = live('ada')
  Object.assign(ada, { fates: ['unconfirmed'], recordIsReadable: false })
  const id = await send(ada)
  await settle(COURIER_LEASE_MS + DOUBT_MS + 5000)
  ada.recordIsReadable = readable
  office.mail.ledger.retry(id)
  await settle()
  expect(get(id).status).toBe('delivered')
  expect(ada.ids).toHaveLength(times)
})

test("another runtime's record, or another peer's receipt, proves nothing", async () => {
  const [ada, bo] = [live('ada'), live('bo')]
  ada.fates = ['lost']
  const id = await send(ada)
  bo.confirm(id)
  await ada.end('replaced')
  office.fleet.update(ada.id, {
    config: { ...office.fleet.get(ada.id).config, runtime: AGENTS[1] },
  })
  ada.start()
  await settle()
  expect(get(id)).toMatchObject({ status: 'failed', attempts: 1 })
})

test('a redelivery goes first, and an old receipt does not stand for it', async () => {
  const ada = live('ada')
  const first = await send(ada)
  ada.becomes('working')
  const [second, note] = [await send(ada), await send(ada, 'muster')]
  office.mail.post.redeliver(first)
  ada.confirm(first)
  ada.becomes('limited')
  await settle()
  expect(ada.ids).toEqual([first, first, note, second])
  expect(ada.record[2].text).toMatch(/from="muster".*intelligence="absent".*\nDo not reply/)
})

test('a control waits for the turn and for a draft, and costs no attempt meanwhile', async () => {
  const ada = live('ada')
  ada.becomes('working')
  ada.hasDraft = true
  const letter = await send(ada)
  const [{ id }] = await office.mail.intake.control('owner', { to: ['ada'], control: 'clear' })
  ada.becomes('idle')
  await settle(600_000)
  expect(get(id)).toMatchObject({ attempts: 0, reason: 'You have a draft in its pane' })
  ada.hasDraft = false
  await settle(10_000)
  expect(ada.ids).toEqual([id, letter])
})

test("an ephemeral peer takes one message a launch, also across engines, and Muster's besides", async () => {
  const ada = live('ada', { presence: 'ephemeral' })
  const [first, second] = [await send(ada), await send(ada)]
  office.crash()
  const note = await send(ada, 'muster')
  expect(ada.ids).toEqual([first, note])
  expect(get(second).reason).toMatch(/fresh session/)
  await ada.end('done')
  await settle()
  expect(office.wakes).toEqual([ada.id])
  ada.start()
  await settle()
  expect(ada.ids).toEqual([first, note, second])
})

test("the owner's sleep outweighs mail that waited, but not mail that comes during it", async () => {
  const ada = live('ada')
  ada.becomes('working')
  const id = await send(ada)
  await ada.end('slept')
  await settle()
  expect([office.wakes, get(id).reason]).toEqual([[], 'it is asleep'])
  ada.start()
  ada.becomes('working')
  await ada.end('slept', () => send(ada))
  await settle()
  expect(office.wakes).toEqual([ada.id])
})

test('a peer that is put to sleep while in line to start stays asleep', async () => {
  const ada = office.add('ada')
  await send(ada)
  const status = { state: 'starting', pid: null, activity: 'unknown', detail: null }
  office.fleet.update(ada.id, { status })
  await settle()
  await ada.end('slept')
  await settle()
  expect(office.wakes).toHaveLength(1)
})

test('a peer that keeps going back to sleep is left there until new mail comes', async () => {
  const ada = office.add('ada')
  const id = await send(ada)
  for (let round = 0; round < MAX_FRUITLESS_WAKES + 2; round++) {
    ada.start()
    await ada.end('exited')
    await settle()
  }
  expect(office.wakes).toHaveLength(MAX_FRUITLESS_WAKES)
  expect(get(id).reason).toMatch(/woken 3 times/)
  await send(ada)
  expect(office.wakes).toHaveLength(MAX_FRUITLESS_WAKES + 1)
})

test('held mail wakes nobody and keeps what its sender wrote later behind it', async () => {
  const [ada, bo] = [office.add('ada'), office.add('bo')]
  let holding = true
  office.mail.post.addHold(({ topic }) => (holding && topic ? 'over budget' : null))
  const ids = [await send(ada, bo.id, { topic: 'costly' }), await send(ada, bo.id)]
  expect(office.fleet.view(ada.id).mail).toEqual({ waiting: 2, reason: 'over budget' })
  expect([office.wakes, office.mail.post.waiting(ada.id)]).toEqual([[], []])
  holding = false
  office.mail.post.reconsider()
  await settle()
  expect(office.wakes).toEqual([ada.id])
  expect(office.mail.post.waiting(ada.id).map(({ id }) => id)).toEqual(ids)
})

test('a first task wakes nobody, and is stored once', async () => {
  const ada = office.add('ada')
  const { id } = office.mail.post.storeTask(ada.id, 'begin')
  expect(office.mail.post.storeTask(ada.id, 'begin').id).toBe(id)
  await settle()
  expect(office.wakes).toEqual([])
})

test('two that answer each other too fast are held, once, until they are released', async () => {
  office.pingPongLimit = 4
  const [ada, bo] = [live('ada'), live('bo')]
  const rally = async (count, one, other, pause = 0) => {
    for (let turn = 0; turn < count; turn++) {
      await (turn % 2 ? send(one, other.id) : send(other, one.id))
      await settle(pause)
    }
  }
  await rally(20, { id: 'owner' }, ada)
  await rally(20, ada, bo, RALLY_MS / 4)
  await settle(RALLY_MS)
  for (let count = 0; count < 20; count++) await send(ada, bo.id)
  expect(office.notices).toEqual([])

  await rally(7, ada, bo)
  office.crash()
  const fromOwner = await send(bo)
  expect(get(fromOwner).status).toBe('delivered')
  expect(office.notices).toEqual([expect.stringMatching(/muster mail release ada bo$/)])
  expect(office.fleet.view(bo.id).mail).toEqual({
    waiting: 2,
    reason: expect.stringMatching(/too fast/),
  })
  office.mail.pingPong.release(bo.id, ada.id)
  await settle()
  expect([ada, bo].map(({ id }) => office.fleet.view(id).mail.waiting)).toEqual([0, 0])
})

test.each([
  ['natural', false],
  ['absent', true],
])('a fast chat through a router that is %s is held: %s', async (nature, held) => {
  office.pingPongLimit = 2
  const [ada, chat] = [live('ada'), office.add('chat', { runtime: 'telegram', nature })]
  for (let turn = 0; turn < 4; turn++) {
    await send(ada, chat.id)
    await send(chat, ada.id)
  }
  expect(office.mail.pingPong.isHeld(ada.id, chat.id)).toBe(held)
})

test('the notifier and the web console are refused mail, and left out of a role', async () => {
  const roles = ['ops']
  const ada = office.add('ada', { roles })
  await expect(send(office.add('clock', { runtime: 'notifier', roles }))).rejects.toThrow(
    'clock only sends, and takes no reply.',
  )
  await expect(send(office.add('phone', { runtime: 'web', roles }), ada.id)).rejects.toThrow(
    'write to owner',
  )
  office.add('own', { runtime: 'web', binary: 'my-console', roles })
  const sent = await office.mail.post.send('owner', { to: ['@ops'], body: 'hello' })
  expect(sent.map(({ to }) => to)).toEqual(['ada', 'own'])
})

test('only a program that opted in is woken and told, once for mail that comes together', async () => {
  const server = office.add('server', { runtime: 'command' })
  const worker = office.add('worker', { runtime: 'command', mailNotice: true })
  for (const program of [server, worker, worker]) await send(program)
  expect(new Set(office.wakes)).toEqual(new Set([worker.id]))
  for (const program of [server, worker]) program.start()
  await settle(60_000)
  expect([server.pasted, worker.pasted]).toEqual([[], [NOTICE]])

  office.mail.mailboxes.claim(worker.id, 10)
  await settle(9000)
  expect(worker.pasted).toHaveLength(1)
  await settle(2000)
  expect(worker.pasted).toHaveLength(2)
})

test("a notice waits for the owner's line to be sent", async () => {
  const worker = live('worker', { runtime: 'command', mailNotice: true })
  worker.hasDraft = true
  await send(worker)
  await settle(60_000)
  expect([worker.pasted, vi.getTimerCount()]).toEqual([[], 0])
  worker.hasDraft = false
  worker.output.emit('output')
  await settle(1000)
  expect([worker.pasted, worker.output.listenerCount('output')]).toEqual([[NOTICE], 0])
})

test('mail for a party that is removed fails without a notice', async () => {
  const ada = office.add('ada')
  const id = await send(ada, 'owner', { wantsResult: true })
  office.fleet.remove(ada.id)
  await settle()
  expect(get(id)).toMatchObject({ status: 'failed', reason: 'its recipient was removed' })
  expect(office.notices).toEqual([])
})

test('a control fails if its grant is taken back before its turn', async () => {
  const ada = office.add('ada')
  const bo = office.add('bo', { mayControl: [ada.id] })
  const [{ id }] = await office.mail.intake.control(bo.id, { to: ['ada'], control: 'clear' })
  office.fleet.update(bo.id, { config: { ...office.fleet.get(bo.id).config, mayControl: [] } })
  ada.start()
  await settle()
  expect(get(id)).toMatchObject({ status: 'failed', reason: 'bo may no longer clear it' })
})

test.each([8, -8])(
  'a claim keeps its length over a jump of %i hours and a new engine',
  async (hours) => {
    onTestFinished(clock.watch())
    const worker = live('worker', { runtime: 'command' })
    const id = await send(worker)
    office.mail.mailboxes.claim(worker.id, 60)
    vi.setSystemTime(Date.now() + hours * 3_600_000)
    await settle(10_000)
    office.crash()
    await settle(49_999)
    expect(get(id).status).toBe('delivering')
    await settle(1)
    expect(get(id).status).toBe('queued')
  },
)

test('a sleep does not use up the time in which a doubt may be settled', async () => {
  onTestFinished(clock.watch())
  const ada = live('ada')
  ada.fates = ['slow']
  const id = await send(ada)
  await settle(COURIER_LEASE_MS + 1000)
  vi.setSystemTime(Date.now() + 3_600_000)
  await settle(DOUBT_MS / 2)
  expect(get(id)).toMatchObject({ status: 'queued', attempts: 1 })
})
