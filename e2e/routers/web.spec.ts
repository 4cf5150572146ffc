import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addClaude, addCommand, addRouter, started } from '../cli/fleet'
import { toolsOf } from '../cli/protocol'
import { IN_LONG_RUN } from '../harness/size'
import { TerminalOnScreen } from '../harness/window-terminal'
import { bash, mailTool } from '../model'
import { expect, pairPhone, photograph, showTab, test } from './phone'

const ANY_PORT = ['--option', 'listen=127.0.0.1:0']
const paneOf = (page, name) => new TerminalOnScreen(page.locator(`[data-terminal="${name}"]`))
const invite = async (sandbox, may) =>
  (await sandbox.json(['device', 'pair', 'web', '--may', may])).link

test("a phone pairs, sees an agent's pane and allows its command; strangers and the revoked are refused", async ({
  sandbox,
  phone,
}) => {
  await sandbox.serve()
  const [ada] = await Promise.all([
    started(addClaude(sandbox, 'ada')),
    addRouter(sandbox, 'web', ANY_PORT),
  ])
  const size = await ada.tmux('display', '-p', '#{pane_height} #{pane_width}')
  const link = await invite(sandbox, 'view,approve')
  const page = await phone()
  await pairPhone(page, link, 'Pixel')
  expect(page.url()).not.toContain('pair=')

  await ada.tell(bash('touch from-the-phone.txt'))
  await expect(page.locator('[data-peer="ada"]')).toContainText('needs you')
  await photograph(page, 'fleet')
  await page.locator('[data-peer="ada"]').tap()
  await expect.poll(() => paneOf(page, 'ada').text()).toContain('Do you want to proceed?')
  expect(await paneOf(page, 'ada').size()).toBe(size)
  await expect(page.getByRole('group', { name: 'Keys' })).toHaveCount(0)
  await photograph(page, 'pane')

  await page.getByRole('button', { name: 'See its request' }).tap()
  await expect(page.getByTestId('content')).toHaveText('touch from-the-phone.txt')
  await expect(page.getByRole('button', { name: 'Allow' })).toBeEnabled()
  await photograph(page, 'card')
  expect(existsSync(ada.file('from-the-phone.txt'))).toBe(false)
  await page.getByRole('button', { name: 'Allow' }).tap()
  await expect.poll(() => existsSync(ada.file('from-the-phone.txt'))).toBe(true)
  expect(await sandbox.json(['audit'])).toMatchObject([
    { ending: 'allowed', by: { type: 'router', router: 'web', device: 'Pixel' } },
  ])
  expect(await ada.tmux('display', '-p', '#{pane_height} #{pane_width}')).toBe(size)

  // The code has been used, so whoever else saw it gets nothing.
  const stranger = await phone()
  await stranger.goto(link)
  await stranger.getByRole('button', { name: 'Pair', exact: true }).tap()
  await expect(stranger.getByText('That code is wrong, used or too old')).toBeVisible()
  await photograph(stranger, 'pair')

  // A page of another origin is refused even with the phone's own token.
  const token = await page.evaluate(() => localStorage.getItem('token'))
  const { origin, port } = new URL(link)
  const opens = (from, given) =>
    from.evaluate(
      ([address, credential]) =>
        new Promise((resolve) => {
          const socket = new WebSocket(address, ['muster.v1', credential])
          socket.onopen = () => socket.send('{"type":"call","id":1,"name":"approval.list"}')
          socket.onmessage = () => resolve('answered')
          socket.onclose = ({ code }) => resolve(code)
        }),
      [`${origin.replace('http', 'ws')}/socket`, given],
    )
  expect(await opens(stranger, token)).toBe('answered')
  expect(await opens(stranger, 'made-up')).toBe(4401)
  await stranger.goto(`http://localhost:${port}/no-such-page`)
  expect(await opens(stranger, token)).toBe(1006)
  expect((await stranger.goto(`http://rebound.test:${port}/`)).status()).toBe(421)

  await sandbox.json(['device', 'revoke', 'Pixel'])
  await expect(page.getByRole('heading', { name: 'This device is no longer paired' })).toBeVisible()
  expect(await opens(page, token)).toBe(4401)
  expect(await sandbox.json(['device'])).toEqual([])
})

test(
  'a phone types, pans, reads and writes mail, and finds its way back after each break',
  IN_LONG_RUN,
  async ({ sandbox, phone }) => {
    const engine = await sandbox.serve()
    const [ada, web, keys] = await Promise.all([
      started(addClaude(sandbox, 'ada')),
      addRouter(sandbox, 'web', ANY_PORT),
      started(addCommand(sandbox, 'keys', 'seq 1 200; stty raw -echo; exec cat > typed')),
    ])
    const link = await invite(sandbox, 'view,type')
    await web.do('set', '--option', `listen=${new URL(link).host}`)
    const page = await phone()
    await pairPhone(page, link, 'Pixel')

    await page.locator('[data-peer="keys"]').tap()
    const pane = paneOf(page, 'keys')
    await expect.poll(() => pane.text()).toContain('200')
    const { viewportY } = await pane.state()
    const touch = await page.context().newCDPSession(page)
    const finger = (type, y) =>
      touch.send('Input.dispatchTouchEvent', { type, touchPoints: y ? [{ x: 200, y }] : [] })
    await finger('touchStart', 150)
    for (let y = 190; y <= 550; y += 40) await finger('touchMove', y)
    await finger('touchEnd')
    await expect.poll(async () => (await pane.state()).viewportY).toBeLessThan(viewportY)

    await page.getByLabel('Text to type').fill('héllo')
    await page.getByRole('button', { name: 'Type', exact: true }).tap()
    for (const name of ['Esc', 'Tab', 'Up', 'Down', 'Left', 'Right', 'Enter'])
      await page.getByRole('button', { name, exact: true }).tap()
    const typed = 'héllo\x1b\t\x1b[A\x1b[B\x1b[D\x1b[C\r'
    await expect.poll(() => readFileSync(keys.file('typed'), 'utf8')).toBe(typed)

    for (const [breakIt, mendIt] of [
      [() => engine.kill(), () => sandbox.serve()],
      [() => web.do('stop'), () => web.do('start')],
    ]) {
      await breakIt()
      await expect(page.getByRole('alert')).toContainText('Trying again')
      await expect(page.getByRole('button', { name: 'Enter' })).toBeDisabled()
      await mendIt()
      await expect(page.getByRole('alert')).toHaveCount(0)
      await expect(pane.element).toHaveAttribute('data-live', 'true')
    }
    await page.getByRole('button', { name: 'Tab' }).tap()
    await expect.poll(() => readFileSync(keys.file('typed'), 'utf8')).toBe(`${typed}\t`)

    await showTab(page, 'Mail')
    await photograph(page, 'no-mail')
    await page.getByLabel('Write to').selectOption('ada')
    const question = {
      personality: 'owner',
      message: 'Ship **today**? <img src=x>',
      wants_result: true,
    }
    await page.getByLabel('Message').fill(mailTool('send_to_peer', question))
    await page.getByRole('button', { name: 'Send' }).tap()
    await expect(page.getByRole('article').last()).toContainText('Ship today? <img src=x>')
    expect(sandbox.model.userTexts.join()).toContain('<iap from="owner"')
    await page.getByLabel('My next message is the result').check()
    await page.getByLabel('Message', { exact: true }).fill('Yes, ship it.')
    await page.getByRole('button', { name: 'Send' }).tap()
    await expect.poll(() => sandbox.model.userTexts.join()).toContain('Yes, ship it.')
    expect(await sandbox.json(['mail', '--owed'])).toEqual([])
    await photograph(page, 'thread')
    await page.goBack()
    await toolsOf(keys)('send_to_peer', { personality: 'owner', message: 'For the phone' })
    await expect(page.getByRole('button', { name: /keys and you.*1 unread/ })).toContainText(
      'For the phone',
    )
    await photograph(page, 'mail')

    // It may type but not approve, so it has neither buttons nor keys for a request.
    await ada.tell(bash('touch typed-yes.txt'))
    await showTab(page, 'Approvals')
    await expect(page.getByTestId('card')).toContainText('This device may not approve')
    await page.getByRole('button', { name: 'Go to pane' }).tap()
    await expect(page.getByRole('button', { name: 'Enter' })).toBeDisabled()
    await sandbox.json(['device', 'set', 'Pixel', '--may', 'view,approve,type'])
    await expect(page.getByRole('button', { name: 'Enter' })).toBeEnabled()
    await page.getByRole('button', { name: 'Fit its width' }).tap()
    await expect.poll(() => paneOf(page, 'ada').text()).toContain('Do you want to proceed?')
    await photograph(page, 'keys')
    await page.getByRole('button', { name: 'Esc' }).tap()
    await expect.poll(() => ada.requests()).toEqual([])

    await showTab(page, 'Fleet')
    page.once('dialog', (dialog) => dialog.accept())
    await page.getByRole('button', { name: 'Unpair' }).tap()
    await expect.poll(() => sandbox.json(['device'])).toEqual([])
  },
)

test(
  'on a narrow phone nothing hides the header or the Deny form, and a request disarms Enter',
  IN_LONG_RUN,
  async ({ sandbox, phone }) => {
    await sandbox.serve()
    const [ada, web] = await Promise.all([
      started(addClaude(sandbox, 'ada')),
      addRouter(sandbox, 'web', ANY_PORT),
    ])
    const page = await phone()
    await page.setViewportSize({ width: 320, height: 568 })
    await pairPhone(page, await invite(sandbox, 'view,approve,type'), 'Small')

    await page.locator('[data-peer="ada"]').tap()
    const enter = page.getByRole('button', { name: 'Enter' })
    await expect(enter).toBeEnabled()
    // The page itself looks, since the moment is too short for the test to be sure of meeting it.
    const offAtRequest = page.waitForFunction(
      () =>
        document.querySelector('.phone-asks') && [
          document.querySelector('.phone-keys > :last-child').ariaDisabled,
        ],
    )
    await ada.tell(bash(`touch narrow.txt${'\necho more'.repeat(12)}`))
    expect(await (await offAtRequest).jsonValue()).toEqual(['true'])
    await expect(enter).toBeEnabled()
    await photograph(page, 'narrow-keys')

    await showTab(page, 'Approvals')
    await page.getByRole('button', { name: 'Deny…' }).tap()
    await expect(page.locator('.card-deny')).toBeInViewport({ ratio: 1 })
    await photograph(page, 'narrow-deny')

    writeFileSync(join(sandbox.musterHome, 'settings.json'), '{"fontSize": "huge"}')
    const toast = page.locator('.toast', { hasText: 'fontSize' })
    await expect(toast).toBeVisible()
    await web.do('stop')
    await expect(page.getByRole('alert')).toContainText('Trying again')
    const header = await page.locator('.phone-header').boundingBox()
    expect((await toast.boundingBox()).y).toBeGreaterThanOrEqual(header.y + header.height)
    await photograph(page, 'narrow-toast')
    await expect(toast).toHaveCount(0, { timeout: 15_000 })
  },
)

test(
  'the console works over TLS, and over plain HTTP under a name once that is allowed',
  IN_LONG_RUN,
  async ({ sandbox, phone }) => {
    await sandbox.serve()
    const made = await sandbox.run(
      'openssl',
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=laptop.test -keyout key.pem -out cert.pem'.split(
        ' ',
      ),
    )
    expect(made.code, made.stderr).toBe(0)
    const web = await addRouter(sandbox, 'web', [
      ...ANY_PORT,
      '--option',
      'cert=~/cert.pem',
      '--option',
      'key=~/key.pem',
    ])
    const secure = await invite(sandbox, 'view')
    expect(secure).toMatch(/^https:/)
    await pairPhone(await phone(), secure, 'Secure')

    const { host, port } = new URL(secure)
    const options = [
      `listen=${host}`,
      'cert=',
      'key=',
      `url=http://laptop.test:${port}`,
      'insecure=yes',
    ]
    await web.do('set', ...options.flatMap((option) => ['--option', option]))
    await web.do('restart')
    const plain = await invite(sandbox, 'view')
    expect(plain).toContain(`http://laptop.test:${port}/#pair=`)
    await pairPhone(await phone(), plain, 'Plain')
  },
)
