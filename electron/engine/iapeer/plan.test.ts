import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { accepting, readLaunchEnv, reviewOf, standingOf } from './acceptance'
import { outcomeOf, planOf, survey } from './plan'

const REGISTRY = 'peers-profiles.json'
const PROFILE = 'ada/.iapeer/peer-profile.json'
const LAUNCH_ENV = 'ada/.iapeer/runtimes/claude/launch.env'

let root = ''
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'muster-iapeer-'))
})
afterEach(() => rmSync(root, { recursive: true }))

function put(name, content) {
  mkdirSync(dirname(join(root, name)), { recursive: true })
  writeFileSync(join(root, name), content)
}
function entry(personality, fields = {}) {
  mkdirSync(join(root, personality), { recursive: true })
  return { personality, default_runtime: 'claude', cwd: join(root, personality), ...fields }
}
const register = (...peers) => put(REGISTRY, JSON.stringify({ version: 2, peers }))
const plan = (fleet = []) => planOf(survey(root, fleet), false)
const importAda = (acceptEnv) =>
  outcomeOf(survey(root, []), [{ name: 'ada', yolo: false, acceptEnv }])[0].peer

test('each bad entry is named with its cause, and costs only itself', () => {
  put('torn/.iapeer/peer-profile.json', '{\n"description": ')
  put(LAUNCH_ENV, 'hunter2')
  register(
    ...[null, entry('Big'), entry('owner'), entry('taken'), entry('torn')],
    entry('gone', { cwd: join(root, 'nowhere') }),
    entry('near', { cwd: 'near' }),
    entry('kim', { intelligence: 'human' }),
    entry('cron', { intelligence: 'absent' }),
    entry('shell', { default_runtime: 'command' }),
    ...[entry('ada'), entry('ada')],
  )
  const { entries } = plan([{ config: { name: 'taken' }, imported: null }])
  expect(entries.map(({ name, reason, outcome }) => `${name}: ${reason ?? outcome}`)).toEqual(
    [
      /^Entry 1: Correct its registry entry/,
      /^Big: .*lowercase/,
      /^owner: .*reserved/,
      /^taken: Another peer/,
      /^torn: .*peer-profile\.json is not valid JSON.* line 2/,
      /^gone: .*does not exist/,
      /^near: .*absolute/,
      /^kim: It is a person/,
      /^cron: It is a program/,
      /^shell: .*no adapter/,
      /^ada: create/,
      /^ada: .*twice/,
    ].map((pattern) => expect.stringMatching(pattern)),
  )
  expect(entries[10].launchEnv.problem).toMatch(/^Line 1 of .*launch\.env is not KEY=VALUE/)
  expect(() => importAda(true)).toThrow(/Line 1/)
})

test('a profile, with its older keys, wins over the registry but cannot widen the peer', () => {
  register(entry('ada', { description: 'Stale' }))
  const wider = { approval: 'yolo', approval_mode: 'yolo', cwd: '/', args: ['--yolo'] }
  put(PROFILE, JSON.stringify({ runtime: 'codex', description: `a\n${'b'.repeat(500)}`, ...wider }))
  expect(importAda(false).config).toMatchObject({
    runtime: 'codex',
    approval: 'gated',
    cwd: join(root, 'ada'),
    args: [],
    description: `a ${'b'.repeat(447)}…`,
  })
  put(PROFILE, JSON.stringify({ personality: 'Ada', runtime: ' Codex', description: 'Padded\0' }))
  expect(importAda(false).config).toMatchObject({ runtime: 'codex', description: 'Padded' })
  put(PROFILE, JSON.stringify({ personality: 'bo', runtime: 'codex' }))
  expect(importAda(false).config).toMatchObject({ runtime: 'claude', description: 'Stale' })
})

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['comments and trailing commas', (text) => text.replace(/\n}$/, ', // note\n}')],
])('files with %s give the same plan', (_, save) => {
  const write = (encode) => {
    put(REGISTRY, encode(JSON.stringify({ peers: [entry('ada')] }, null, 2)))
    put(PROFILE, encode(JSON.stringify({ description: 'Déjà vu' }, null, 2)))
    put(LAUNCH_ENV, encode('PEER_START_ARGS="--model opus"\nA=é\n'))
    return plan()
  }
  expect(write(save)).toEqual(write((text) => text))
})

test('a masked value is part of the revision, and a renamed peer is not imported again', () => {
  register(entry('ada'))
  put(LAUNCH_ENV, 'KEY=one')
  const { revision } = plan()
  put(LAUNCH_ENV, 'KEY=two')
  expect(plan().revision).not.toBe(revision)
  const ada = importAda(true)
  const renamed = { ...ada, id: 'p', config: { ...ada.config, name: 'eve' } }
  expect(plan([renamed]).entries).toMatchObject([{ outcome: 'exists', launchEnv: null }])
  expect(() =>
    outcomeOf(survey(root, [renamed]), [{ name: 'ada', yolo: true, acceptEnv: false }]),
  ).toThrow(/imported already/)
})

test('accepting undoes what the earlier content set, and keeps what the owner set', () => {
  register(entry('ada'))
  put(LAUNCH_ENV, '# Nothing yet\n')
  expect(plan().entries[0].launchEnv).toBeNull()
  put(LAUNCH_ENV, 'PEER_START_ARGS=--model opus\nOLD=a\nKEY=one')
  expect(importAda(false)).toMatchObject({ config: { model: null }, imported: { accepted: null } })
  const ada = importAda(true)
  ada.config.effort = 'low'
  ada.env.MINE = 'b'

  put(LAUNCH_ENV, 'KEY=two')
  const file = readLaunchEnv(ada.config)
  expect(standingOf(ada, file)).toBe('changed')
  const review = reviewOf(ada, file, false)
  const changes = review.items.map(({ name, change }) => `${name} ${change}`)
  expect(changes).toEqual(['model removed', 'KEY changed', 'OLD removed'])
  expect(JSON.stringify(review.items)).not.toMatch(/one|two/)
  const after = accepting(ada, file)
  expect(after.config).toMatchObject({ model: null, effort: 'low' })
  expect(after.env).toEqual({ MINE: 'b', KEY: 'two' })
})
