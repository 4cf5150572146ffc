import { once } from 'node:events'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { z } from 'zod'
import { describeOutcome, endingOf, remarkOf } from '#shared/audit'
import { approvalDrafts, mailDrafts } from '../../../electron/engine/activity/drafts'
import { RANK } from '../../../electron/engine/mail/entry'
import { appCommand } from '../../harness/installation'
import type { Sandbox } from '../../harness/sandbox'
import { peerName, withEngine } from '../muster'
import { type Member, messagesAmong, OLDEST_WORD, requestsOf } from './rows'

/** The worst case: it reads every message, and finds only the oldest. */
export const MAIL_SEARCH = { name: 'mail.search', params: { text: OLDEST_WORD } } as const

const SEARCH_TIMEOUT_MS = 60_000
const STEPS_PER_LINE = 500

/**
 * Runs on Electron as Node, since Node 20 has no SQLite. Each line of its input is a list of steps,
 * and it prints every row that they give.
 */
const RUN_STEPS = `
const { DatabaseSync } = require('node:sqlite')
const database = new DatabaseSync(process.argv[1])
const statements = process.argv.slice(2).map((sql) => database.prepare(sql))
database.exec('PRAGMA synchronous = OFF; PRAGMA cache_size = -200000; BEGIN')
require('node:readline').createInterface({ input: process.stdin })
  .on('line', (line) => {
    for (const [statement, ...values] of JSON.parse(line))
      for (const row of statements[statement].all(...values)) console.log(JSON.stringify(row))
  })
  .on('close', () => {
    database.exec('COMMIT')
    database.close()
  })`

/** The number of a statement, and its values. */
type Step = [number, ...(string | number | null)[]]

async function run(
  sandbox: Sandbox,
  statements: string[],
  steps: Iterable<Step>,
): Promise<unknown[]> {
  const { child, ended } = sandbox.spawn(
    appCommand().program,
    ['--no-warnings', '-e', RUN_STEPS, join(sandbox.musterHome, 'muster.db'), ...statements],
    { env: { ELECTRON_RUN_AS_NODE: '1' } },
  )
  const line: Step[] = []
  for (const step of steps) {
    if (line.push(step) < STEPS_PER_LINE) continue
    if (child.stdin.write(`${JSON.stringify(line.splice(0))}\n`)) continue
    const drained = once(child.stdin, 'drain').catch(() => ended)
    if (!Array.isArray(await Promise.race([drained, ended]))) break
  }
  child.stdin.end(`${JSON.stringify(line)}\n`)
  const { code, stdout, stderr } = await ended
  if (code !== 0) throw new Error(`The database could not be filled: ${stderr}`)
  return stdout.split('\n').flatMap((row) => (row ? [JSON.parse(row)] : []))
}

function insertInto(table: string, columns: string): string {
  return `INSERT INTO ${table} (${columns}) VALUES (${columns.replace(/\w+/g, '?')})`
}

async function peersOf(sandbox: Sandbox): Promise<Member[]> {
  const sql = `SELECT id, record ->> '$.config.name' AS name, record ->> '$.config.cwd' AS cwd
    FROM peers ORDER BY name`
  return z
    .array(z.object({ id: z.string(), name: z.string(), cwd: z.string() }))
    .min(1, 'Add the peers first.')
    .parse(await run(sandbox, [sql], [[0]]))
}

/** Adds peers that stay asleep, and gives each of the three tables so many rows. */
export async function seedFleet(sandbox: Sandbox, peers: number, rows: number): Promise<void> {
  const serving = await sandbox.serve()
  await withEngine(sandbox, async (engine) => {
    for (let index = 0; index < peers; index++) {
      const config = { name: peerName(index), cwd: sandbox.home, args: ['cat'] }
      await engine.call('peer.add', { ...config, runtime: 'command' })
    }
  })
  await serving.stop()
  for (const seed of [seedMail, seedAudit, seedActivity]) await seed(sandbox, rows)
}

/** Three months of mail among the peers and the owner. Call it once, while no engine runs. */
export async function seedMail(sandbox: Sandbox, count: number): Promise<void> {
  const peers = await peersOf(sandbox)
  const statements = [
    insertInto('letters', 'batch, sender, body'),
    insertInto(
      'messages',
      `id, batch, sender, sender_name, recipient, recipient_name, topic, attachments, wants_result,
       answers, answered_by, sent_at, rank, status, reason, attempts, delivered_at`,
    ),
    `INSERT OR REPLACE INTO routes (sender, recipient, sent, latest)
     SELECT sender, recipient, count(*), max(position) FROM messages GROUP BY sender, recipient`,
  ]
  function* steps(): Generator<Step> {
    for (const message of messagesAmong(peers, count, Date.now())) {
      const { id, batch, sender, from, recipient, to, topic, answers, answeredBy } = message
      const { wantsResult, sentAt, status, reason, attempts, deliveredAt } = message
      const heading = [id, batch, sender, from, recipient, to, topic, '[]', Number(wantsResult)]
      const fate = [answers, answeredBy, sentAt, RANK.usual, status, reason, attempts, deliveredAt]
      yield [0, batch, sender, message.body]
      yield [1, ...heading, ...fate]
    }
    yield [2]
  }
  await run(sandbox, statements, steps())
}

/** Three months of the peers' requests. Call it once, while no engine runs. */
async function seedAudit(sandbox: Sandbox, count: number): Promise<void> {
  const peers = await peersOf(sandbox)
  const columns = `id, peer, peer_name, session, launch, key, ask, risks, asked_at, outcome, ending,
    account, settled_at`
  function* steps(): Generator<Step> {
    for (const { approval, ask } of requestsOf(peers, count, Date.now())) {
      const { id, peer, peerName, sessionId, risks, askedAt, outcome } = approval
      const account = `${describeOutcome(outcome)} ${remarkOf(outcome) ?? ''}`.trim()
      const request = [JSON.stringify(ask), JSON.stringify(risks), askedAt]
      const ending = [JSON.stringify(outcome), endingOf(outcome), account, outcome.at]
      yield [0, id, peer, peerName, sessionId, `l_${sessionId}`, id, ...request, ...ending]
    }
  }
  await run(sandbox, [insertInto('approvals', columns)], steps())
}

/** The journal of such mail and requests, which have two entries each. */
async function seedActivity(sandbox: Sandbox, count: number): Promise<void> {
  const peers = await peersOf(sandbox)
  const columns = 'key, at, kind, event, peer, peer_name, other_peer, subject, summary, detail'
  const now = Date.now()
  function* steps(): Generator<Step> {
    const requests = requestsOf(peers, Math.ceil(count / 4), now)
    for (const message of messagesAmong(peers, Math.ceil(count / 4), now)) {
      const { approval } = requests.next().value
      for (const draft of [...mailDrafts(message, message.sentAt), ...approvalDrafts(approval)]) {
        const { key, at, kind, event, peer, peerName, otherPeer, subject, summary, detail } = draft
        yield [0, key, at, kind, event, peer, peerName, otherPeer, subject, summary, detail]
      }
    }
  }
  await run(sandbox, [insertInto('activity', columns)], steps())
}

/** Makes `MAIL_SEARCH` in the Mail tab as a user does, and waits until its one message shows. */
export async function searchMail(page: Page): Promise<void> {
  await page.getByRole('banner').getByRole('tab', { name: 'Mail' }).click()
  const field = page.getByLabel('Filter conversations')
  await field.fill(MAIL_SEARCH.params.text)
  await field.press('Enter')
  await page
    .getByRole('listbox', { name: 'Found messages' })
    .getByText(OLDEST_WORD)
    .waitFor({ timeout: SEARCH_TIMEOUT_MS })
}
