import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { wordsOf } from '#shared/activity'
import { MAIL_SEARCH_PAGE, MAX_BODY_BYTES } from '#shared/message'
import { openDatabase } from '../store/database'
import { Reader } from '../store/reader'
import { searchMail } from './search'
import { MailStore } from './store'

function openMail() {
  const dir = mkdtempSync(join(tmpdir(), 'muster-mail-search-'))
  const database = openDatabase(join(dir, 'db'), () => {})
  const reader = new Reader(join(dir, 'db'))
  onTestFinished(async () => {
    await reader.close()
    database.close()
    rmSync(dir, { recursive: true })
  })
  const store = new MailStore(database)
  let count = 0
  const send = ({ from = 'ada', to = 'bo', ...letter }) => {
    const copies = [{ id: `m_${count++}`, recipient: { id: to, name: to } }]
    return store.add({ sender: { id: from, name: from }, copies, ...letter })[0]
  }
  return { send, search: (query) => searchMail(reader, query) }
}

test('the pages hold just the messages in which every word occurs, newest first', async () => {
  const { send, search } = openMail()
  const unit = fc.constantFrom('Ä', 'ä', 'B', 'b', 'o', '%', '_', "'", '\\', ' ')
  const text = (maxLength) => fc.string({ unit, maxLength })
  const name = fc.constantFrom('ada', 'bo')
  const letters = fc.record({ from: name, to: name, topic: text(3), body: text(8) })
  const sent = fc.sample(letters, { seed: 1, numRuns: MAIL_SEARCH_PAGE * 2 + 9 }).map(send)
  for (const query of ['', 'ADA bo', ...fc.sample(text(3), { seed: 2, numRuns: 25 })]) {
    const found = []
    for (let more = true; more; ) {
      const page = await search({ text: query, before: found.at(-1) })
      found.push(...page.messages.map(({ id }) => id))
      more = page.more
    }
    const wanted = sent.filter(({ from, to, topic, body }) =>
      wordsOf(query).every((word) =>
        [from, to, topic, body].join(' ').toLowerCase().includes(word),
      ),
    )
    expect(found, query).toEqual(wanted.map(({ id }) => id).reverse())
  }
})

test('a word at the end of the longest body is found, and shown with what leads up to it', async () => {
  const { send, search } = openMail()
  send({ body: `${'é '.repeat(MAX_BODY_BYTES / 3 - 10)}the Ångström\nunit` })
  for (const text of ['ångström', 'UNIT']) {
    const { messages } = await search({ text })
    expect(messages).toMatchObject([
      { excerpt: expect.stringMatching(/^…[é ]+the Ångström unit$/) },
    ])
    expect(messages[0]).not.toHaveProperty('body')
  }
})
