import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { TestOffice } from './test-office'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

const settle = (ms = 0) => vi.advanceTimersByTimeAsync(ms)

/** What the mailbox of one agent should do, kept apart from how the engine does it. */
class Model {
  sent = []
  /** Senders whose mail is held. */
  held = new Set()
  /** Ids that need not go any more: they arrived, were acked, or failed. */
  settled = new Set()
  acked = new Set()
  cancelled = new Set()
  /** Ids that were waiting when the owner put the agent to sleep. */
  sleptOn = new Set()
  lease = null
  staleTokens = []
  faults = []

  get due() {
    return this.sent
      .filter(({ id, sender }) => !this.settled.has(id) && !this.held.has(sender))
      .sort((a, b) => a.rank - b.rank)
  }
}

function world() {
  const model = new Model()
  const office = new TestOffice(undefined, ({ post }) => {
    post.addHold(({ from }) => (model.held.has(from) ? 'held by the test' : null))
    post.on('changed', ({ id, status }) => status === 'failed' && model.settled.add(id))
  })
  const agent = office.add('ada')
  const senders = { owner: 'owner', muster: 'muster', bo: office.add('bo').id }
  agent.committed = (id) => {
    for (const arrived of agent.ids) model.settled.add(arrived)
    if (id !== model.due[0]?.id) model.faults.push(`${id} went out of turn`)
    if (model.lease && model.lease.expiresAt > Date.now()) model.faults.push(`${id} raced a claim`)
  }
  return { model, real: { office, agent, senders } }
}

function check(model, { office, agent }) {
  for (const id of agent.ids) model.settled.add(id)
  if (model.lease?.expiresAt <= Date.now()) {
    model.staleTokens.push(model.lease.token)
    model.lease = null
  }
  const stored = office.mail.archive.latest(null, {}).reverse()
  const having = (...statuses) => stored.filter(({ status }) => statuses.includes(status))
  expect(model.faults).toEqual([])
  expect(stored.map(({ id }) => id)).toEqual(model.sent.map(({ id }) => id))
  const reached = [...agent.ids, ...model.acked]
  expect(new Set(reached).size, 'nothing arrives twice').toBe(reached.length)
  expect(having('delivered').filter(({ id }) => !reached.includes(id))).toEqual([])
  expect(having('delivering').length).toBeLessThanOrEqual(1)
  expect(having('failed').filter(({ reason }) => !reason)).toEqual([])
  expect(office.fleet.view(agent.id).mail.waiting).toBe(having('queued', 'delivering').length)
  for (const { from, reason } of having('queued'))
    expect(reason === 'held by the test').toBe(model.held.has(from))

  if (agent.state !== 'asleep') office.wakes.length = 0
  else if (office.wakes.length === 0 && !/woken/.test(office.fleet.view(agent.id).mail.reason))
    expect(
      model.due.filter(({ id }) => !model.sleptOn.has(id)),
      'mail wakes it',
    ).toEqual([])
}

const command = (name, run, applies = () => true) => ({
  toString: () => name,
  check: () => true,
  async run(model, real) {
    if (!applies(real.agent, model)) return
    await run(model, real)
    await settle()
    check(model, real)
  },
})

const running = (agent) => agent.launch !== null
const pick = (items, index) => items[index % items.length]
const sender = fc.constantFrom('owner', 'bo', 'muster')
const withStatus = ({ mail }, wanted) =>
  mail.archive.latest(null, {}).filter(({ status }) => status === wanted)

const send = sender.map((from) =>
  command(`send from ${from}`, async (model, { office, senders }) => {
    const sending = office.mail.post.send(senders[from], { to: ['ada'], body: 'hello' })
    office.mail.store.prependOnceListener('changed', ({ id }) =>
      model.sent.push({ id, sender: from, rank: from === 'muster' ? 1 : 2 }),
    )
    await sending
  }),
)

const start = fc.constant(
  command(
    'start',
    (model, { agent }) => {
      model.sleptOn.clear()
      agent.start()
    },
    (agent) => !running(agent),
  ),
)

const fate = fc
  .array(fc.constantFrom('unconfirmed', 'lost', 'slow', 'stalled', 'error'), { maxLength: 6 })
  .map((fates) => command(`fates ${fates}`, (_, { agent }) => agent.fates.push(...fates)))

const commands = [
  ...[send, send, send, start, start, fate, fate],
  fc.constantFrom('clear', 'compact').map((control) =>
    command(control, async (model, { office }) => {
      const sending = office.mail.intake.control('owner', { to: ['ada'], control })
      office.mail.store.prependOnceListener('changed', ({ id }) =>
        model.sent.push({ id, sender: 'owner', rank: 0, control }),
      )
      await sending
    }),
  ),
  fc.constant(command('land', (_, { agent }) => agent.land())),
  fc.constant(
    command('engine crash', (model, { office }) => {
      model.sleptOn.clear()
      office.crash()
    }),
  ),
  fc.constantFrom('crashed', 'idle', 'slept', 'stopped').map((cause) =>
    command(
      `end as ${cause}`,
      async (model, { agent }) => {
        if (cause === 'slept') model.sleptOn = new Set(model.sent.map(({ id }) => id))
        await agent.end(cause)
      },
      running,
    ),
  ),
  fc
    .constantFrom('working', 'idle', 'idle', 'limited')
    .map((activity) => command(activity, (_, { agent }) => agent.becomes(activity), running)),
  fc.constantFrom(300, 5000, 31_000, 130_000).map((ms) => command(`${ms} ms`, () => settle(ms))),
  fc.constantFrom('recordIsReadable', 'hasDraft').map((flag) =>
    command(`toggle ${flag}`, (_, { agent }) => {
      agent[flag] = !agent[flag]
    }),
  ),
  sender.map((from) =>
    command(`toggle the hold on ${from}`, ({ held }, { office }) => {
      if (!held.delete(from)) held.add(from)
      office.mail.post.reconsider()
    }),
  ),
  fc.nat().map((index) =>
    command(`cancel ${index}`, (model, { office }) => {
      const message = pick(withStatus(office, 'queued'), index)
      if (message) model.cancelled.add(office.mail.ledger.cancel(message.id).id)
    }),
  ),
  fc.nat().map((index) =>
    command(`stray receipt ${index}`, (_, { office, agent }) => {
      const message = pick(withStatus(office, 'queued'), index)
      if (message?.attempts === 0) agent.confirm(message.id)
    }),
  ),
  fc.constant(
    command('claim', (model, { office, agent }) => {
      const lease = office.mail.mailboxes.claim(agent.id, 20)
      if (!lease) return
      expect(model.lease).toBeNull()
      expect(lease.message.id).toBe(model.due.find(({ control }) => !control).id)
      model.lease = lease
    }),
  ),
  fc.constant(
    command('ack', (model, { office, agent }) => {
      for (const token of model.staleTokens)
        expect(() => office.mail.mailboxes.ack(agent.id, token)).toThrow(/run out/)
      if (!model.lease) return
      const { id } = office.mail.mailboxes.ack(agent.id, model.lease.token)
      model.acked.add(id)
      model.settled.add(id)
      model.lease = null
    }),
  ),
]

/** With every obstacle gone, all the rest must arrive. */
async function drain(model, real) {
  const { office, agent } = real
  Object.assign(agent, { fates: [], recordIsReadable: true, hasDraft: false })
  model.held.clear()
  office.mail.post.reconsider()
  if (running(agent)) agent.becomes('idle')
  else agent.start()
  agent.land()
  await settle(100_000)
  check(model, real)
  for (const { id, status, reason } of office.mail.archive.latest(null, {})) {
    if (status === 'delivered' || model.cancelled.has(id)) continue
    expect(`${status}: ${reason}`).toMatch(/^failed: .*(5 attempts|nothing shows)/)
  }
}

test('whatever crashes, each message arrives once and in its turn, or fails openly', async () => {
  const property = fc.asyncProperty(
    fc.commands(commands, { maxCommands: 70, size: 'max' }),
    async (steps) => {
      const { model, real } = world()
      try {
        await fc.asyncModelRun(() => ({ model, real }), steps)
        await drain(model, real)
      } finally {
        real.office.close()
        real.office.database.close()
      }
    },
  )
  await fc.assert(property, { seed: 7, numRuns: process.env.MUSTER_TEST_LONG ? 2000 : 100 })
})
