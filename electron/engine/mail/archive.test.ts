import { expect, onTestFinished, test, vi } from 'vitest'
import { TestOffice } from './test-office'

async function officeWithMail() {
  const office = new TestOffice()
  onTestFinished(() => office.close())
  const [ada, bo] = [office.add('ada'), office.add('bo')]
  const ids = []
  for (const [from, to, more] of [
    [ada.id, 'bo', { wantsResult: true }],
    [bo.id, 'ada'],
    [ada.id, 'owner'],
    [ada.id, 'bo', { body: `the\nlatest ${'é'.repeat(1000)}` }],
  ]) {
    ids.push((await office.mail.post.send(from, { to: [to], body: 'hello', ...more }))[0].id)
  }
  return { office, ada, bo, ids, ...office.mail }
}

const idsOf = (headings) => headings.map(({ id }) => id)

test('pages follow each other, and hold only what concerns the party', async () => {
  const { archive, ada, bo, ids } = await officeWithMail()
  expect(idsOf(archive.latest(bo.id, { limit: 2 }))).toEqual([ids[3], ids[1]])
  expect(idsOf(archive.latest(bo.id, { limit: 2, before: ids[1] }))).toEqual([ids[0]])
  expect(idsOf(archive.latest(bo.id, { owed: true }))).toEqual([ids[0]])
  expect(idsOf(archive.latest('owner', { owed: true }))).toEqual([])
  expect(idsOf(archive.between(bo.id, ada.id, { before: ids[3] }))).toEqual([ids[1], ids[0]])
})

test('a correspondence adds up both directions', async () => {
  const { archive, ledger, ada, bo, ids } = await officeWithMail()
  ledger.cancel(ids[1])
  const [pair, withOwner] = archive.correspondences((id) => (id === ada.id ? 'renamed' : undefined))
  expect(pair).toMatchObject({ waiting: 2, failed: 1, owed: 1, latest: { id: ids[3] } })
  expect(pair.latest.excerpt).toMatch(/^the latest é+…$/)
  expect(pair.sides).toEqual(
    [
      { id: ada.id, name: 'renamed', sent: 2 },
      { id: bo.id, name: 'bo', sent: 1 },
    ].sort((a, b) => (a.id < b.id ? -1 : 1)),
  )
  expect(archive.unread()).toMatchObject([{ id: ids[2], excerpt: 'hello' }])
  expect(withOwner).toMatchObject({ waiting: 1, sides: [{ id: 'owner', sent: 0 }, { sent: 1 }] })
})

test('no query reads through the mail that is done with', async () => {
  const { office, archive, store, ada, bo, ids } = await officeWithMail()
  const prepare = vi.spyOn(office.database, 'prepare')
  const page = { before: ids[3], limit: 50 }
  for (const party of [null, ada.id])
    for (const owed of [false, true]) archive.latest(party, { ...page, owed })
  archive.between(ada.id, bo.id, page)
  archive.batch('b_0')
  archive.unread()
  archive.correspondences(() => undefined)
  store.recipients()
  store.open('g_0')
  store.sentWith(ada.id, 'key')
  store.leasedWith('token')
  store.hasHandedTo('l_0')
  for (const [sql] of [...prepare.mock.calls]) {
    const plan = office.database.prepare(`EXPLAIN QUERY PLAN ${sql}`).all()
    const steps = plan.map(({ detail }) => detail).join('\n')
    expect(steps, sql).not.toMatch(/SCAN (letters|messages)(?! .*messages_(open|owed))/)
    if (/status != 'delivered'/.test(sql)) expect(steps, sql).toMatch(/messages_open/)
    if (/wants_result AND/.test(sql)) expect(steps, sql).toMatch(/messages_owed/)
  }
})
