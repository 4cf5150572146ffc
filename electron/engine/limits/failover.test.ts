import { expect, test, vi } from 'vitest'
import { OWNER } from '#shared/peer'
import { AGENTS, TestOffice } from '../mail/test-office'
import { Limits } from './limits'

const [FIRST, SECOND] = AGENTS

test.each(['before', 'while', 'after'])(
  'a failover is finished by the next engine if one dies %s it ends the first runtime',
  async (moment) => {
    const office = new TestOffice()
    const agent = office.add('ada', { failover: SECOND })
    const { id } = agent
    const record = () => office.fleet.get(id)
    const markEnding = (endingAs) =>
      office.fleet.update(id, { vitals: { ...record().vitals, endingAs } })
    const end = () =>
      agent.end('replaced', async () => {
        markEnding(null)
        office.fleet.update(id, { launch: null })
      })
    const start = () => {
      agent.start()
      office.fleet.update(id, { launch: { id: agent.launch } })
    }
    const limitsWith = (relaunch) => {
      const { fleet, runs, mail } = office
      const notices = { add: () => {} }
      return new Limits({ fleet, runs, post: mail.post, lifecycle: { relaunch }, notices })
    }

    const death = Promise.withResolvers()
    const first = limitsWith(async (_peer, _change, stillWanted) => {
      stillWanted()
      if (moment !== 'before') markEnding('starting')
      if (moment === 'after') await end()
      death.resolve()
      await new Promise(() => {})
    })
    first.begin()
    start()
    const [task] = await office.mail.post.send(OWNER, { to: [id], body: 'task' })
    await vi.waitFor(() => expect(agent.ids).toEqual([task.id]))
    const limit = { cause: 'rate-limit', text: 'No.', resetsAt: Date.now() + 3_600_000 }
    const event = { type: 'limit', limit, retrying: false, unbegun: task.id }
    office.runs.emit('event', office.runs.find(id), event)
    await death.promise
    first.close()

    const next = limitsWith(async (_peer, change, stillWanted) => {
      if (!stillWanted()) return
      await end()
      change()
      start()
    })
    if (moment === 'while') await end()
    if (moment !== 'before') start()
    next.begin()
    await vi.waitFor(() => expect(agent.ids).toEqual([task.id, task.id]))
    expect(record()).toMatchObject({
      config: { runtime: SECOND },
      setback: { leaving: null, failedOver: { first: { runtime: FIRST }, handed: true } },
    })
    next.close()
    office.close()
  },
)
