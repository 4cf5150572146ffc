import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { MAX_ATTACHMENT_BYTES } from '#shared/message'
import { KEEP_MS, sweepAttachments } from './retention'
import { type FakeAgent, TestOffice } from './test-office'

let root: string
let office: TestOffice
let ada: FakeAgent
let bo: FakeAgent

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'muster-mail-'))
  office = new TestOffice(join(root, 'home'))
  ada = office.add('ada', { cwd: join(root, 'ada'), roles: ['review'] })
  bo = office.add('bo', { roles: ['review'], approval: 'yolo', mayControl: [ada.id] })
  office.add('server', { runtime: 'command' })
})
afterEach(() => {
  vi.useRealTimers()
  office.close()
  rmSync(root, { recursive: true })
})

const send = (from, to, more = {}) => office.mail.post.send(from, { to, body: 'hello', ...more })
const reached = async (from, to) => (await send(from, to)).map((message) => message.to)
const stored = (page = {}) => office.mail.archive.latest(null, page)
const attach = (from, ...attachments) => send(from, ['owner'], { attachments })

function file(path, content = path) {
  mkdirSync(dirname(join(root, path)), { recursive: true })
  writeFileSync(join(root, path), content)
  return join(root, path)
}

test('addresses reach each party once, and a group leaves out its sender', async () => {
  office.mail.guests.enroll('visitor')
  expect(await reached('owner', ['bo', bo.id, '@review', 'server'])).toEqual([
    'bo',
    'ada',
    'server',
  ])
  expect(await reached(ada.id, ['@all', 'owner'])).toEqual(['bo', 'visitor', 'owner'])
})

test.each([
  ['nobody', /no peer named nobody. Mail can go to: owner, ada, bo, server/],
  ['@qa', /role qa. Choose from: @review/],
  ['muster', /reads no mail/],
])('the address %s refuses the whole send', async (address, words) => {
  await expect(send('owner', ['ada', address])).rejects.toThrow(words)
  expect(stored()).toEqual([])
})

test('a result is owed by each recipient until it answers the one who asked', async () => {
  const [toAda, toBo] = await send('owner', ['@review'], { wantsResult: true })
  await expect(send(ada.id, ['owner'], { answers: toBo.id })).rejects.toThrow(/got no message/)
  await expect(send(ada.id, ['bo'], { answers: toAda.id })).rejects.toThrow(/came from owner/)
  const [copy, result] = await send(ada.id, ['bo', 'owner'], { answers: toAda.id })
  expect([copy.answers, result.answers]).toEqual([null, toAda.id])
  expect(office.mail.post.get(toAda.id).answeredBy).toBe(result.id)
  expect(stored({ owed: true })).toMatchObject([{ to: 'bo' }])
  office.mail.ledger.deliver(toBo.id)
  office.fleet.remove(bo.id)
  expect(stored({ owed: true })).toEqual([])
})

test('a key is its sender’s own, and a letter does not overtake a slow one', async () => {
  const letter = { key: 'k', attachments: [file('ada/notes')] }
  const [[first], [again], [plain], [other]] = await Promise.all([
    send(ada.id, ['bo'], letter),
    send(ada.id, ['bo'], letter),
    send(ada.id, ['bo']),
    send('owner', ['bo'], { key: 'k' }),
  ])
  expect(again.id).toBe(first.id)
  expect(stored().map(({ id }) => id)).toEqual([plain.id, first.id, other.id])
})

test('a peer controls only those that it was granted', async () => {
  const clear = (from, ...to) => office.mail.intake.control(from, { to, control: 'clear' })
  await expect(clear(ada.id, 'bo')).rejects.toThrow(/ada may not clear bo/)
  await expect(clear(bo.id, 'ada', 'bo')).rejects.toThrow(/bo may not clear bo/)
  await expect(clear('owner', 'server')).rejects.toThrow(/no conversation/)
  expect(stored()).toEqual([])
  expect(await clear(bo.id, 'ada')).toMatchObject([{ control: 'clear', from: 'bo' }])
})

test('each recipient has a copy of its own, which outlasts the original', async () => {
  const paths = [file('a/Log.txt'), file('b/log.txt'), file('c/"x"\n.txt', '')]
  const messages = await send('owner', ['@review'], { attachments: paths })
  for (const path of paths) rmSync(path)
  for (const { attachments } of messages) {
    expect(attachments.map((path) => [basename(path), readFileSync(path, 'utf8')])).toEqual([
      ['Log.txt', 'a/Log.txt'],
      ['log-2.txt', 'b/log.txt'],
      ['_x__.txt', ''],
    ])
  }
  const [forAda, forBo] = messages.map(({ attachments }) => attachments[0])
  await attach(ada.id, forAda)
  await expect(attach(ada.id, forBo)).rejects.toThrow(/Muster's own/)
})

test('a sender attaches nothing beyond its reach, also through a link', async () => {
  const [own, outside, token] = ['ada/notes', 'elsewhere/key', 'home/run/owner.token'].map((path) =>
    file(path),
  )
  symlinkSync(outside, join(root, 'ada/link'))
  symlinkSync(dirname(token), join(root, 'ada/run'))
  const guest = office.mail.guests.enroll('visitor').id
  await expect(attach(ada.id, outside)).rejects.toThrow(/is outside .*ada; copy it there/)
  await expect(attach(ada.id, join(root, 'ada/link'))).rejects.toThrow(/is outside/)
  await expect(attach(guest, own)).rejects.toThrow(/no --folder/)
  office.mail.guests.enroll('visitor', undefined, root)
  for (const sender of [ada.id, bo.id, guest, 'owner'])
    await expect(attach(sender, join(root, 'ada/run/owner.token'))).rejects.toThrow(/Muster's own/)
  await Promise.all([attach(ada.id, own), attach(bo.id, outside), attach(guest, own)])
  expect(stored()).toHaveLength(3)
})

test('a file that cannot be attached refuses the send and leaves no copy', async () => {
  const [good, huge, pipe] = [file('good'), file('huge'), join(root, 'pipe')]
  truncateSync(huge, MAX_ATTACHMENT_BYTES + 1)
  execFileSync('mkfifo', [pipe])
  for (const [path, words] of [
    [huge, /over 50 MB/],
    [pipe, /not a regular file/],
    [root, /not a regular file/],
    [join(root, 'absent'), /absent: it does not exist/],
  ]) {
    await expect(attach('owner', good, path)).rejects.toThrow(words)
  }
  expect([stored(), readdirSync(join(root, 'home/attachments/owner'))]).toEqual([[], []])
})

test('copies go a month after their delivery, as do those of no message', async () => {
  const [read, unread] = [...(await attach(bo.id, file('a'))), ...(await attach(bo.id, file('b')))]
  const paths = [...read.attachments, ...unread.attachments, file('home/attachments/owner/m_0/x')]
  office.mail.mailboxes.markRead([read.id])
  await sweepAttachments(office.mail)
  expect(paths.map(existsSync)).toEqual([true, true, true])
  vi.setSystemTime(Date.now() + KEEP_MS + 1000)
  await sweepAttachments(office.mail)
  expect(paths.map(existsSync)).toEqual([false, true, false])
})
