import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { ACTIVITY_PAGE, EntryKind, passes } from '#shared/activity'
import { openDatabase } from '../store/database'
import { Reader } from '../store/reader'
import { approvalDrafts, exitDraft, launchDraft, mailDrafts, NOBODY, noticeDraft } from './drafts'
import { Journal } from './journal'

const [A, B] = ['p_aaaaaaaaaaaa', 'p_bbbbbbbbbbbb']
const API = { peer: A, peerName: 'api' }

function openJournal(capacity) {
  const dir = mkdtempSync(join(tmpdir(), 'muster-journal-'))
  const database = openDatabase(join(dir, 'db'))
  const reader = new Reader(join(dir, 'db'))
  onTestFinished(async () => {
    await reader.close()
    database.close()
    rmSync(dir, { recursive: true })
  })
  const journal = new Journal(database, reader, capacity)
  const told = []
  journal.on('changed', (entry) => told.push(entry))
  return { journal, told, add: (drafts) => drafts.map((draft) => journal.add(draft)) }
}

test('pages give the newest entries that the window would also let through, each once', async () => {
  const capacity = ACTIVITY_PAGE * 2 + 50
  const { journal, told, add } = openJournal(capacity)
  const words = fc.string({ unit: fc.constantFrom('Ä', 'ä', 'b', '%', "'", ' '), maxLength: 4 })
  const peer = fc.constantFrom(A, B, null)
  const kind = fc.constantFrom(...EntryKind.options)
  const drafts = fc.record({
    at: fc.nat(50),
    kind,
    peer,
    otherPeer: peer,
    summary: words,
    detail: words,
  })
  const fixed = { key: null, event: 'event', peerName: 'api', subject: null }
  add(fc.sample(drafts, { seed: 7, numRuns: capacity + 40 }).map((one) => ({ ...fixed, ...one })))
  const kept = told.slice(-capacity).sort((a, b) => b.at - a.at || b.id - a.id)

  const filters = fc.record({ text: words, peer: fc.constant(A), kind }, { requiredKeys: [] })
  for (const filter of [{}, ...fc.sample(filters, { seed: 8, numRuns: 30 })]) {
    const found = []
    for (let more = true; more; ) {
      const page = await journal.search({ ...filter, after: found.at(-1) })
      found.push(...page.entries)
      more = page.more
    }
    expect(found).toEqual(kept.filter((entry) => passes(entry, filter)))
  }
})

test('what is told twice is kept once, and an answer that is overtaken is corrected', async () => {
  const { journal, told, add } = openJournal()
  const request = { ...API, id: 'a_1', kind: 'command', paths: [], summary: 'make', askedAt: 2 }
  const decided = (verdict, surface) => ({
    ...request,
    outcome: { type: 'decided', decision: { verdict }, by: { type: 'owner', surface }, at: 3 },
  })
  const message = {
    id: 'm_1',
    from: 'api',
    to: 'web',
    sender: A,
    recipient: B,
    body: 'two\nlines',
    status: 'delivered',
    attempts: 1,
    sentAt: 4,
    deliveredAt: 5,
  }
  const all = [
    launchDraft(API, 'l_1', 1, ''),
    ...approvalDrafts({ ...request, outcome: null }),
    ...approvalDrafts(decided('deny', 'window')),
    ...mailDrafts(message, 9),
    noticeDraft(NOBODY, { text: 'No tmux.', at: 6 }),
    exitDraft(API, 'l_1', 7, { cause: 'crashed', exit: null, reason: 'Status 3.' }),
  ]
  add([...all, ...all])
  expect(told).toHaveLength(7)
  add(approvalDrafts(decided('allow', 'pane')))

  expect((await journal.search({})).entries.toReversed()).toMatchObject([
    { event: 'started' },
    { event: 'asked', detail: 'make' },
    { event: 'allowed', summary: 'had its request allowed by you in the pane' },
    { event: 'sent', summary: 'sent web a message', peer: A, otherPeer: B, detail: 'two lines' },
    { event: 'delivered', summary: 'got a message from api', peer: B, otherPeer: A },
    { event: 'notice', peer: null },
    { event: 'crashed', detail: 'Status 3.' },
  ])
  const running = await Promise.all([0, 1, 7, 8].map((at) => journal.wasRunning(A, at)))
  expect(running).toEqual([false, true, true, false])
})

test('a message that a failover delivers again is entered again', () => {
  const { told, add } = openJournal()
  const message = {
    id: 'm_1',
    from: 'owner',
    to: 'api',
    sender: 'owner',
    recipient: A,
    body: 'Go',
    status: 'delivered',
    attempts: 1,
    sentAt: 4,
  }
  for (const deliveredAt of [5, 5, 8]) add(mailDrafts({ ...message, deliveredAt }, 9))
  expect(told.map(({ at, summary }) => [at, summary])).toEqual([
    [4, 'was sent a message by you'],
    [5, 'got a message from you'],
    [8, 'got a message from you'],
  ])
})
