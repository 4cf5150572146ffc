import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { UNRECORDED_MS } from './recall'
import { TestOffice } from './test-office'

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

async function send(agent) {
  const [{ id }] = await office.mail.post.send('owner', { to: [agent.id], body: 'hello' })
  await settle(1)
  return id
}

/** Three messages with receipts, of which the record keeps the first `kept`, and then a death. */
async function dieWith(kept, afterMs = 0) {
  const ada = office.add('ada')
  ada.start()
  const ids = [await send(ada), await send(ada), await send(ada)]
  await settle(afterMs)
  ada.record.length = kept
  await ada.end('crashed')
  office.fleet.update(ada.id, { lastExit: { at: Date.now(), status: null, signal: 'SIGKILL' } })
  return { ada, ids }
}

test.each([0, 2, 3])(
  'an agent that dies with %i of 3 confirmed messages on record gets the rest again, in order',
  async (kept) => {
    const { ada, ids } = await dieWith(kept)
    ids.push(await send(ada))
    office.crash()
    ada.start()
    await settle()
    office.crash()
    await settle()
    expect(ada.ids).toEqual(ids)
    for (const id of ids) expect(office.mail.post.get(id).status).toBe('delivered')
  },
)

test('a message that left the record long before the death, as by an undo, is not sent again', async () => {
  const { ada } = await dieWith(2, UNRECORDED_MS)
  ada.start()
  await settle()
  expect(ada.ids).toHaveLength(2)
})

test('nothing is sent again into a new conversation, or on a record that cannot be read', async () => {
  const { ada } = await dieWith(2)
  ada.recordIsReadable = false
  ada.start()
  await settle()
  await ada.end('replaced')
  ada.recordIsReadable = true
  office.fleet.update(ada.id, { conversation: null })
  ada.start()
  await settle()
  expect(ada.ids).toHaveLength(2)
})
