import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addClaude, addCommand, addRouter, expectRefusal, started } from '../cli/fleet'
import { toolsOf } from '../cli/protocol'
import { IN_LONG_RUN } from '../harness/size'
import { test as base, expect } from '../harness/test'
import { bash } from '../model'
import { BotApi, TOKEN } from './bot-api'

const [ME, STRANGER] = [7001, 6660]

const test = base.extend({
  api: async ({ sandbox: _ }, use) => {
    const api = await BotApi.start()
    await use(api)
    api.close()
  },
})

const flagsFor = (api) => ['--option', `api=${api.url}`, '--token-file', '-']

async function shown(api, words) {
  const find = () => api.shown.findLast(({ text, file }) => `${text}${file?.text}`.includes(words))
  await expect.poll(find, `a message with "${words}"`).toBeDefined()
  return find()
}

async function paired(sandbox, api, may) {
  const router = await addRouter(sandbox, 'telegram', flagsFor(api), {
    input: `\ufeff${TOKEN}\r\n`,
  })
  const { link, code } = await sandbox.json(['device', 'pair', 'telegram', '--may', may])
  expect(link).toBe(`https://t.me/fleet_bot?start=${code}`)
  api.write(ME, `/start ${code}`)
  await shown(api, 'Paired')
  return router
}

test("a button settles a real request, and a stranger's does not", async ({ sandbox, api }) => {
  await sandbox.serve()
  const [ada, router] = await Promise.all([
    started(addClaude(sandbox, 'ada')),
    paired(sandbox, api, 'view,approve'),
  ])
  await ada.tell(bash('echo "<b>&" > allowed.txt'))
  const card = await shown(api, 'echo "<b>&" > allowed.txt')
  expect(card).toMatchObject({
    chat: ME,
    text: expect.stringMatching(/^ada wants to run a command/),
  })

  api.write(STRANGER, '/status')
  api.write(STRANGER, '/start WRONG')
  api.write(ME, '/status', { group: -500 })
  api.press(STRANGER, card, 'Allow')
  await expect.poll(() => api.answers).toEqual(['You are not paired with this bot.'])
  expect(api.shown.filter(({ chat }) => chat !== ME)).toEqual([])
  expect(await ada.requests()).toHaveLength(1)
  expect(existsSync(ada.file('allowed.txt'))).toBe(false)

  const asItWas = { ...card }
  api.press(ME, card, 'Allow')
  await expect.poll(() => existsSync(ada.file('allowed.txt'))).toBe(true)
  await expect
    .poll(() => card)
    .toMatchObject({
      buttons: [],
      text: expect.stringContaining('allowed on @user7001, through the router telegram'),
    })
  api.press(ME, asItWas, 'Deny')
  await expect.poll(() => api.answers.at(-1)).toMatch(/^Too late/)

  // Nobody approves the start of a command: its buttons are on the file that holds all of it.
  const long = `echo ${'ab '.repeat(1500)}> long.txt; touch the-very-end`
  api.flood(1)
  await ada.tell(bash(long))
  const file = await shown(api, 'the-very-end')
  expect(file.file.text).toContain(long)
  expect(file.text).not.toContain('ab ab')
  expect(file.buttons.map(({ text }) => text)).toEqual(['Allow', 'Deny'])
  expect(api.impatient).toBe(0)
  await router.shows('Telegram asks to wait 1 s')
  await sandbox.json(['deny', (await ada.request()).id])
  await expect
    .poll(() => file)
    .toMatchObject({
      buttons: [],
      text: expect.stringContaining('denied by you on the command line'),
    })

  api.write(ME, '/to ada hello')
  await shown(api, 'This account may not type')
  const seen = [
    execFileSync('ps', ['-ww', '-o', 'args=', '-p', sandbox.pids().join()], { encoding: 'utf8' }),
    readFileSync(join(router.launchDir, 'pane.log'), 'utf8'),
    JSON.stringify(await sandbox.json(['ls'])),
    sandbox.engineOutput(),
  ]
  expect(seen[0]).toContain('routers.js telegram run')
  expect(seen.join()).not.toContain('SECRET')
})

test(
  'messages go both ways, and no restart loses or repeats one',
  IN_LONG_RUN,
  async ({ sandbox, api }) => {
    const engine = await sandbox.serve()
    const [ada, bob, router] = await Promise.all([
      started(addClaude(sandbox, 'ada')),
      started(addCommand(sandbox, 'bob', 'exec cat')),
      paired(sandbox, api, 'view,approve,type'),
    ])
    api.write(ME, `/to ada ${bash('touch never.txt')}`)
    const card = await shown(api, 'touch never.txt')
    expect(sandbox.model.userTexts.join()).toContain(
      'from="telegram" runtime="telegram" intelligence="natural"',
    )
    api.write(ME, '/status')
    expect((await shown(api, '1 waiting for you')).text).toMatch(/ada +needs you/)
    api.write(ME, '/tmp yes, but not today', { replyTo: card })
    await expect
      .poll(() => sandbox.model.toolResults)
      .toMatchObject([{ isError: true, text: expect.stringContaining('yes, but not today') }])

    const asBob = toolsOf(bob)
    writeFileSync(bob.file('notes.txt'), 'attached')
    await asBob('send_to_peer', {
      personality: 'telegram',
      message: `${'long '.repeat(2000)}the end`,
      attachments: ['notes.txt'],
    })
    expect((await shown(api, 'the end')).file.text).toContain('long '.repeat(2000))
    expect((await shown(api, 'attached')).file.name).toBe('notes.txt')
    await asBob('send_to_peer', { personality: 'owner', message: 'Which one?', wants_result: true })
    api.write(ME, 'The first.', { replyTo: await shown(api, 'Which one?') })
    await shown(api, 'Queued for bob')
    expect(await sandbox.json(['mail', '--owed'])).toEqual([])
    api.write(ME, '/to nobody hello')
    await shown(api, 'There is no peer named nobody')

    const bodies = async () =>
      (await sandbox.json(['mailbox', 'peek', 'bob'])).map(({ body }) => body)
    api.confirming = false
    api.write(ME, 'one')
    api.write(ME, '/help')
    await expect.poll(() => api.shown.at(-1).text).toMatch(/^\/status shows/)
    api.write(ME, 'two')
    await expect.poll(bodies).toEqual(['The first.', 'one', 'two'])
    process.kill((await router.row()).pid, 'SIGKILL')
    api.write(ME, 'three')
    await expect.poll(bodies).toContain('three')
    await engine.kill()
    api.write(ME, 'four')
    await expect.poll(() => router.capture()).toContain('Waiting for the engine')
    await sandbox.serve()
    await expect.poll(bodies).toEqual(['The first.', 'one', 'two', 'three', 'four'])
    for (const words of [/^\/status shows/, /Which one\?/])
      expect(api.shown.filter(({ text }) => words.test(text))).toHaveLength(1)

    // What was settled while it was off is put right when it is back.
    await ada.tell(bash('touch later.txt'))
    const later = await shown(api, 'touch later.txt')
    await router.do('stop')
    await sandbox.json(['allow', (await ada.request()).id])
    await router.do('start')
    await expect.poll(() => later.buttons).toEqual([])

    writeFileSync(join(sandbox.musterHome, 'settings.json'), '{"fontSize": "huge"}')
    await shown(api, 'fontSize')
    await sandbox.json(['device', 'revoke', '@user7001'])
    api.write(ME, 'five')
    await router.shows('Ignored user 7001')
    expect(await bodies()).not.toContain('five')
  },
)

test(
  'what a blocked chat is refused comes when it is back, and buttons follow its powers',
  IN_LONG_RUN,
  async ({ sandbox, api }) => {
    await sandbox.serve()
    const [ada, router] = await Promise.all([
      started(addClaude(sandbox, 'ada')),
      paired(sandbox, api, 'view'),
    ])
    const statusOf = async (to) =>
      (await sandbox.json(['mail'])).find((one) => one.to === to).status
    api.blockers.add(ME)
    await router.send('For the chat')
    await router.becomes({ detail: expect.stringMatching(/@user7001.*bot was blocked/) })
    await toolsOf(ada)('send_to_peer', { personality: 'owner', message: 'For the owner' })
    expect(await statusOf('telegram')).not.toBe('delivered')
    expect(api.forbidden).toBe(1)
    api.blockers.clear()
    api.write(ME, '/start')
    await shown(api, 'For the chat')
    await shown(api, 'For the owner')
    await expect.poll(() => statusOf('telegram')).toBe('delivered')
    await router.becomes({ detail: 'Connected as @fleet_bot' })

    api.blockers.add(ME)
    await ada.tell(bash('touch blocked.txt'))
    await router.becomes({ detail: expect.stringContaining('bot was blocked') })
    api.blockers.clear()
    api.write(ME, '/start')
    const card = await shown(api, 'touch blocked.txt')
    const mayNow = async (may, labels) => {
      await sandbox.json(['device', 'set', '@user7001', '--may', may])
      await expect.poll(() => card.buttons.map(({ text }) => text)).toEqual(labels)
    }
    expect(card.buttons).toEqual([])
    await mayNow('view,approve', ['Allow', 'Deny'])
    await mayNow('view,type', [])
    for (const words of ['For the chat', 'For the owner', 'touch blocked.txt'])
      expect(api.shown.filter(({ text }) => text.includes(words))).toHaveLength(1)
  },
)

test(
  'the bot says why a message waits, and a reply to a reminder changes no addressee',
  IN_LONG_RUN,
  async ({ sandbox, api }) => {
    await sandbox.serve()
    const [bob] = await Promise.all([
      started(addCommand(sandbox, 'bob', 'exec cat')),
      addRouter(sandbox, 'notifier'),
      paired(sandbox, api, 'view,type'),
    ])
    await bob.do('stop')
    api.write(ME, '/to bob one')
    await shown(api, 'Queued for bob. bob: it is stopped.')
    await sandbox.json(['schedule', 'add', 'owner', '--in', '1s'], { input: 'Stand-up' })
    api.write(ME, 'Thanks', { replyTo: await shown(api, 'Stand-up') })
    await shown(api, 'notifier only sends, and takes no reply.')
    api.write(ME, 'two')
    await expect
      .poll(() => sandbox.json(['mailbox', 'peek', 'bob']))
      .toMatchObject([{ body: 'one' }, { body: 'two' }])
  },
)

test('a token that is missing, malformed or refused is named, and never shown', async ({
  sandbox,
  api,
}) => {
  await sandbox.serve()
  const add = (input, flags = flagsFor(api)) =>
    sandbox.muster(['add', 'telegram', '--runtime', 'telegram', ...flags], { input })
  expectRefusal(await add('', []), /needs a bot token/)
  expectRefusal(await add('SECRET'), /not a bot token/)
  const refused = await add('4242:wrong-SECRET')
  expectRefusal(refused, /Telegram refuses the bot token \(Unauthorized\)/)
  expect(refused.stderr).not.toContain('SECRET')
  await sandbox.json(['set', 'telegram', '--token-file', '-'], { input: TOKEN })
  writeFileSync(join(sandbox.home, 'more.env'), 'MORE=1\n')
  await sandbox.json(['set', 'telegram', '--env-file', join(sandbox.home, 'more.env')])
  expect(await sandbox.json(['start', 'telegram'])).toMatchObject({
    detail: 'Connected as @fleet_bot',
  })
  api.close()
  await expect
    .poll(async () => (await sandbox.json(['ls']))[0].detail)
    .toMatch(/^Cannot reach Telegram \(\w+\)/)
})
