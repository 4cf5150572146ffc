import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Letter, MAX_BODY_BYTES, type Message } from '#shared/message'
import { call, connect } from './cli/protocol'
import { expect, test } from './desktop/test'
import type { Sandbox } from './harness/sandbox'
import { IN_LONG_RUN, LONG } from './harness/size'
import { callEngine } from './harness/window-peers'
import { buttonIn, FleetPage } from './pages/fleet-page'
import { MailPage } from './pages/mail-page'

/** An enrolled guest, which writes with its own credential. */
async function enroll(sandbox: Sandbox, name: string) {
  const { token } = await callEngine(sandbox, 'guest.enroll', { name })
  const socket = await connect(sandbox, { authorization: `Bearer ${token}` })
  const ask = async (command: string, params: object) => {
    const { type, value, message } = await call(socket, command, params)
    if (type === 'error') throw new Error(message)
    return value
  }
  return {
    ask,
    send: (to: string, body: string, more: Partial<Letter> = {}): Promise<Message[]> =>
      ask('mail.send', { to: [to], body, ...more }),
  }
}

const peek = (sandbox: Sandbox, mailbox: string): Promise<Message[]> =>
  callEngine(sandbox, 'mailbox.peek', { mailbox })

test('the owner writes, broadcasts, and follows each message to its end', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const mail = new MailPage(ui)
  await mail.tab.click()
  await expect(mail.map).toContainText('There are none yet')
  for (const name of ['api', 'web']) {
    const { id } = await backstage.program(name)
    await callEngine(sandbox, 'peer.update', { peer: id, changes: { roles: ['shop'] } })
  }
  const ci = await enroll(sandbox, 'ci')
  const notes = join(sandbox.home, 'notes.txt')

  await test.step('a refusal keeps the draft, and so does another tab', async () => {
    await mail.text.fill('Report your state')
    await mail.text.press('ControlOrMeta+Enter')
    await expect(mail.box.getByRole('alert')).toContainText('Name a recipient')
    await mail.to.click()
    await mail.address('@shop', 'ci')
    await mail.box.getByLabel('Topic').fill('release')
    await mail.box.getByLabel('Ask for a result').check()
    await ui.willPick(notes)
    await buttonIn(mail.box, 'Attach a file').click()
    await expect(mail.box).toContainText('notes.txt')
    await buttonIn(mail.box, 'Send').click()
    await expect(mail.box.getByRole('alert')).toContainText(notes)
    await ui.command('Fleet tab')
    await ui.command('Write or broadcast mail')
    await expect(mail.to).toBeFocused()
    await expect(mail.text).toHaveValue('Report your state')
    expect(await callEngine(sandbox, 'mail.list', {})).toEqual([])
  })

  await test.step('a broadcast is one send, and shows who still owes', async () => {
    writeFileSync(notes, 'Friday')
    await buttonIn(mail.box, 'Send').click()
    await expect(mail.rows).toHaveCount(3)
    const [copy] = await peek(sandbox, 'ci')
    expect(copy).toMatchObject({ from: 'owner', topic: 'release', wantsResult: true })
    expect(readFileSync(copy.attachments[0], 'utf8')).toBe('Friday')

    await mail.open('ci')
    const asked = mail.message('Report your state')
    await expect(asked).toContainText(/release.*notes\.txt.*api, web and ci owe a result/)
    const { token } = await ci.ask('mailbox.claim', {})
    await expect(mail.status('Report your state')).toHaveText('delivering')
    await ci.ask('mailbox.ack', { token })
    await expect(mail.status('Report your state')).toHaveText('delivered')
    await ci.send('owner', 'All **green** <img src=x onerror=alert(1)>\u202e', { answers: copy.id })
    await expect(asked).toContainText('1 answered · api and web owe a result')
    await expect(mail.message('All green')).toContainText('<img src=x onerror=alert(1)>U+202E')
    await asked.getByText('Sent to 3').click()
    await buttonIn(asked, 'api').click()
  })

  await test.step('a queued message says why, and can be cancelled and tried again', async () => {
    const [{ reason }] = await peek(sandbox, 'api')
    await expect(mail.messages).toContainText([`queued${reason}`])
    await buttonIn(mail.messages, 'Cancel').click()
    await expect(mail.row('api')).toContainText('1 failed')
    expect(await peek(sandbox, 'api')).toEqual([])
    await buttonIn(mail.messages, 'Retry').click()
    await expect(mail.status('Report your state')).toHaveText('queued')
    expect(await peek(sandbox, 'api')).toHaveLength(1)
  })

  await test.step('the owner answers a message that wants a result', async () => {
    const [{ id }] = await ci.send('owner', 'May I deploy?', { wantsResult: true })
    await mail.open('ci')
    await buttonIn(mail.message('May I deploy?'), 'Answer').click()
    await expect(mail.text).toBeFocused()
    await mail.send('Go ahead')
    await expect(mail.message('May I deploy?')).toContainText('answered')
    expect(await peek(sandbox, 'ci')).toMatchObject([{ body: 'Go ahead', answers: id }])
  })

  await test.step('a pair that is held shows on the map, and is released', async () => {
    await callEngine(sandbox, 'settings.update', { pingPongLimit: 2 })
    const bot = await enroll(sandbox, 'bot')
    for (const round of [1, 2]) {
      await ci.send('bot', `Ping ${round}`)
      await bot.send('ci', `Pong ${round}`)
    }
    await buttonIn(mail.conversation, 'Map').click()
    await expect(mail.line('bot', 'ci')).toHaveAccessibleName(/4 messages, held/)
    await mail.line('bot', 'ci').press('Enter')
    expect(await peek(sandbox, 'bot')).toEqual([])
    await buttonIn(mail.conversation, 'Release').click()
    await expect(mail.row('bot', 'ci')).not.toContainText('held')
    expect(await peek(sandbox, 'bot')).toHaveLength(2)
  })

  await test.step('names selected on the map filter the list and take a broadcast', async () => {
    await mail.list.press('Escape')
    await mail.node('api').click()
    await expect(mail.rows).toHaveText([/api and you/])
    await ui.page.keyboard.press('ArrowDown')
    await ui.page.keyboard.press('Space')
    await expect(mail.rows).toHaveCount(2)
    await buttonIn(mail.map, 'Write to these 2').click()
    await mail.send('Freeze the branch')
    const sent = (await callEngine(sandbox, 'mail.list', {})).slice(-2)
    expect(sent).toMatchObject([{ to: 'api' }, { to: 'bot', batch: sent[0].batch }])
  })

  await test.step('the dialog on a selection sends once to all, and keeps its draft', async () => {
    for (const name of ['one', 'two']) {
      const { id } = await backstage.add({ name, runtime: 'claude', cwd: sandbox.home })
      await callEngine(sandbox, 'peer.stop', { peer: id })
    }
    await ui.command('Select all peers')
    await ui.command('Send a message')
    await ui.fill({ Message: 'Good morning' })
    await ui.page.keyboard.press('Escape')
    await ui.command('Send a message')
    await ui.submit('Send')
    const [{ batch, body }] = await peek(sandbox, 'one')
    expect(body).toBe('Good morning')
    expect(await callEngine(sandbox, 'mail.batch', { batch })).toMatchObject([
      { to: 'one' },
      { to: 'two' },
    ])
  })
})

test(
  'mail to the owner is announced, and is read only once it is seen',
  IN_LONG_RUN,
  async ({ desktop: { env, notifications }, open, sandbox }) => {
    const ui = new FleetPage(await open({ env }))
    await ui.window.resize(1600, 900)
    await expect(ui.statusBar).toContainText('No peers')
    const mail = new MailPage(ui)
    const ci = await enroll(sandbox, 'ci')
    const unread = async (): Promise<string[]> =>
      (await callEngine(sandbox, 'mail.unread', {})).map(({ excerpt }) => excerpt)

    await test.step('behind a dialog it is not seen, and so it is announced', async () => {
      await callEngine(sandbox, 'mail.send', { to: ['ci'], body: 'How is the build?' })
      await mail.open('ci')
      await ui.window.press('palette')
      await ci.send('owner', 'The build is red')
      await expect
        .poll(() => notifications.open)
        .toMatchObject([{ title: 'ci wrote to you', body: 'The build is red' }])
      expect(await unread()).toHaveLength(1)
      await ui.page.keyboard.press('Escape')
      await expect(mail.status('The build is red')).toHaveText('read')
      await expect.poll(() => notifications.open).toEqual([])
    })

    await test.step('a long conversation is paged, and what is out of sight stays unread', async () => {
      const count = LONG ? 1000 : 70
      await ui.command('Fleet tab')
      for (let number = 1; number <= count; number++) await ci.send('owner', `Step ${number}.`)
      await ui.page.reload()
      await expect(mail.tab).toHaveText(`Mail ${count}`)
      await expect.poll(() => notifications.open).toHaveLength(1)
      notifications.click()
      const first = `Step ${count - 29}.`
      await expect(mail.status(first)).toHaveText('read')
      await expect(mail.message(first)).toBeInViewport()
      expect(await mail.messages.count()).toBeLessThan(25)
      expect(await unread()).toEqual(expect.arrayContaining(['Step 1.', `Step ${count}.`]))
      await expect(async () => {
        await mail.conversation.getByRole('log').evaluate((log) => log.scrollTo(0, 0))
        await expect(mail.message('The build is red')).toBeInViewport({ timeout: 200 })
      }).toPass({ intervals: [0] })
      await buttonIn(mail.conversation, 'Latest').click()
      await expect(mail.status(`Step ${count}.`)).toHaveText('read')
      await ui.command('Mark all mail read')
      await expect.poll(unread).toEqual([])
    })

    await test.step('the largest body is followed, and drawn only as far as it is in sight', async () => {
      const dump = `Dump ${'[\u200b'.repeat(MAX_BODY_BYTES / 4 - 4)}The end`
      await ci.send('owner', dump)
      await expect(mail.status('Dump')).toBeInViewport()
      await mail.message('Dump').getByRole('button', { name: 'Show all' }).click()
      await mail.conversation.getByLabel('Whole message').press('ControlOrMeta+End')
      await expect(mail.conversation).toContainText('The end')
      expect(await mail.conversation.locator('mark').count()).toBeLessThan(6000)
      await buttonIn(mail.message('The end'), 'Copy').click()
      await expect.poll(async () => (await ui.window.clipboard()) === dump).toBe(true)
    })

    await test.step('fifty parties are all on the map, and no name covers another', async () => {
      const names = Array.from({ length: 48 }, (_, index) => `worker-${index + 1}`)
      for (const [index, name] of names.entries()) {
        const worker = await enroll(sandbox, name)
        await worker.send(names[Math.floor(index / 5) - 1] ?? 'ci', 'Done')
      }
      await buttonIn(mail.conversation, 'Map').click()
      const nodes = mail.map.locator('[data-party]')
      await expect(nodes).toHaveCount(50)
      const boxes = await nodes.evaluateAll((all) =>
        all.map((node) => node.getBoundingClientRect().toJSON()),
      )
      const covering = boxes.filter((a) =>
        boxes.some(
          (b) =>
            a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
        ),
      )
      expect(covering).toEqual([])
      expect(await mail.rows.count()).toBeLessThan(30)
      await mail.node('worker-2').click()
      await expect(mail.rows).toHaveCount(6)
    })
  },
)
