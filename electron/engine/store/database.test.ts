import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { Journal } from '../activity/journal'
import { ApprovalStore } from '../approvals/store'
import { Fleet } from '../fleet/fleet'
import { Archive } from '../mail/archive'
import { Guests } from '../mail/guests'
import { PingPong } from '../mail/ping-pong'
import { MailStore } from '../mail/store'
import { PromptStore } from '../prompt/store'
import { Rulebook } from '../rules/rulebook'
import { openDatabase } from './database'

function databaseOf(sql) {
  const dir = mkdtempSync(join(tmpdir(), 'muster-db-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const path = join(dir, 'muster.db')
  const database = new DatabaseSync(path)
  database.exec(sql)
  database.close()
  return path
}

test('what version 1 stored opens whole', () => {
  const notices = []
  const notify = (text) => notices.push(text)
  const database = openDatabase(
    databaseOf(readFileSync(join(import.meta.dirname, 'fixtures/version-1.sql'), 'utf8')),
  )
  const fleet = new Fleet(database, notify)
  const named = (name) => fleet.all().find(({ config }) => config.name === name)
  expect(fleet.view(named('bob').id)).toMatchObject({
    runtime: 'claude',
    failedOverFrom: 'codex',
    ownSettings: { runtime: 'codex' },
    roles: ['review'],
    presence: 'always-on',
  })
  expect(fleet.view(named('ada').id)).toMatchObject({
    name: 'ada',
    runtime: 'claude',
    model: 'sonnet',
    sessionId: expect.any(String),
    envNames: ['REGION'],
    promptOff: ['global/test-first.md'],
  })
  const approvals = new ApprovalStore(database, null)
  expect(approvals.pending()).toMatchObject([{ peerName: 'ada', content: 'touch two' }])
  expect(approvals.latestSettled(5)).toMatchObject([
    { content: 'touch one', outcome: { decision: { reason: 'not that' } } },
    { content: 'touch zero', outcome: { by: { type: 'rule' } } },
  ])
  expect(named('ada').imported).toMatchObject({
    name: 'ada',
    accepted: { variables: ['REGION'] },
  })
  expect(new Rulebook(database, fleet, notify).all()).toMatchObject([
    { effect: 'allow', match: { pattern: 'touch zero' }, scope: { type: 'peer' } },
  ])
  const prompts = new PromptStore(database)
  const [draft] = prompts.drafts()
  expect(draft.text).toBe('Not applied yet.\n')
  expect(prompts.textOf(prompts.versions(draft.path)[0].id)).toMatch(/^# Test first/)
  const store = new MailStore(database)
  const mail = new Archive(database)
    .latest(null, {})
    .map(({ id }) => store.withBody(store.entry(id)))
  expect(mail.reverse()).toMatchObject([
    { to: 'bob', status: 'delivered', body: 'Remember marzipan.' },
    { topic: 'login', wantsResult: true, attachments: [expect.stringMatching(/plan.md$/)] },
    ...['cy', 'di', 'cy'].map((from) => ({ from, status: 'queued', body: `From ${from}.` })),
  ])
  const [cy, di] = new Guests(database).all()
  expect(new PingPong(database, () => 20).isHeld(cy.id, di.id)).toBe(true)
  expect(new Journal(database, null).get(2)).toMatchObject({ kind: 'launch', peerName: 'bob' })
  expect(notices).toEqual([])
  database.close()
})
