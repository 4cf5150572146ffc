import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import type { EngineInfo } from '#shared/protocol/events'
import { ACTIONS } from '#shared/shortcuts'
import { appCommand } from './harness/installation'
import type { Sandbox } from './harness/sandbox'
import { type AppWindow, expect, test } from './harness/window'
import {
  callEngine,
  enter,
  SHELL,
  startScript,
  untilEngineAnswers,
  zoomInto,
} from './harness/window-peers'
import { isAlive } from './world/processes'

/** Null while no engine answers. */
const engineOf = (sandbox: Sandbox): Promise<EngineInfo | null> =>
  callEngine(sandbox, 'engine.info', {}).catch(() => null)

async function peerPid(sandbox: Sandbox): Promise<number> {
  const [peer] = await sandbox.json<{ pid: number }[]>(['ls'])
  if (!peer?.pid) throw new Error('No peer runs.')
  return peer.pid
}

/** Types a sum into the peer `shell`, which proves the way there and back. */
async function expectWorkingPane(window: AppWindow, a: number, b: number): Promise<void> {
  await expect(window.terminal('shell').element).toHaveAttribute('data-live', 'true')
  const terminal = await enter(window, 'shell', 'ready>')
  await window.page.keyboard.type(`echo sum $((${a} + ${b}))\n`)
  await expect.poll(() => terminal.text()).toContain(`sum ${a + b}`)
}

test.describe('quitting', () => {
  test('hands the fleet to a background engine, and the next window has the same screen', async ({
    sandbox,
    open,
  }) => {
    const first = await open()
    await startScript(sandbox, 'shell', SHELL)
    await expectWorkingPane(first, 1, 2)
    const pid = await peerPid(sandbox)
    await first.quit()
    await expect.poll(() => engineOf(sandbox)).toMatchObject({ host: 'background' })

    const second = await open()
    await expect.poll(() => second.paneText('shell')).toContain('sum 3')
    await expectWorkingPane(second, 3, 4)
    expect(await peerPid(sandbox)).toBe(pid)

    // With no peer left to serve, the background engine goes when the window does.
    await sandbox.muster(['stop', 'shell'])
    await second.quit()
    await expect.poll(() => sandbox.pids()).toEqual([])
  })

  test('at a signal, as at the end of a session, closes the database and keeps the layout', async ({
    sandbox,
    open,
  }) => {
    const first = await open()
    await startScript(sandbox, 'shell', SHELL)
    await callEngine(sandbox, 'settings.update', { onQuit: 'leave' })
    await zoomInto(first, 'shell', 'ready>')
    process.kill(first.pid, 'SIGTERM')
    await first.ended
    expect(existsSync(join(sandbox.musterHome, 'muster.db-wal'))).toBe(false)
    await expect((await open()).page.getByTestId('zoom')).toBeVisible()
  })

  for (const [onQuit, outcome, survives] of [
    ['leave', 'leaves peers running with no engine', true],
    ['sleep', 'puts peers to sleep', false],
  ] as const) {
    test(`${outcome} when set to "${onQuit}"`, async ({ sandbox, open }) => {
      const window = await open()
      await startScript(sandbox, 'shell', SHELL)
      const pid = await peerPid(sandbox)
      await callEngine(sandbox, 'settings.update', { onQuit })
      await window.quit()
      expect(isAlive(pid)).toBe(survives)
      expect(existsSync(join(sandbox.musterHome, 'serve.log'))).toBe(false)
      expect(await engineOf(sandbox)).toBeNull()
    })
  }

  test('follows a shutdown of its engine, with no hand-over', async ({ sandbox, open }) => {
    const window = await open()
    await startScript(sandbox, 'shell', SHELL)
    const pid = await peerPid(sandbox)
    expect((await sandbox.muster(['shutdown'])).code).toBe(0)
    await window.ended
    expect(isAlive(pid)).toBe(true)
    expect(existsSync(join(sandbox.musterHome, 'serve.log'))).toBe(false)
  })
})

test.describe('the engine', () => {
  test('is joined if it runs, and taken over when it dies', async ({ sandbox, open }) => {
    const served = await sandbox.serve()
    await startScript(sandbox, 'shell', SHELL)
    const window = await open()
    await expectWorkingPane(window, 1, 2)
    expect(await engineOf(sandbox)).toMatchObject({ host: 'serve' })

    await served.kill()
    await expect.poll(() => engineOf(sandbox)).toMatchObject({ host: 'window', pid: window.pid })
    await expectWorkingPane(window, 3, 4)
  })

  test('is replaced if another build left it in the background', async ({ sandbox, open }) => {
    const older = join(sandbox.root, 'older')
    cpSync(dirname(sandbox.cli), join(older, 'dist'), { recursive: true })
    writeFileSync(join(older, 'package.json'), '{ "type": "module" }')
    const script = join(older, 'dist', 'serve.js')
    writeFileSync(join(older, 'dist', 'built-at'), '1')
    const background = sandbox.spawn(appCommand().program, [script, '--background'], {
      env: { ELECTRON_RUN_AS_NODE: '1' },
    })
    await startScript(sandbox, 'shell', SHELL)

    const window = await open()
    expect((await background.ended).code).toBe(0)
    await expect.poll(() => engineOf(sandbox)).toMatchObject({ host: 'window' })
    await expectWorkingPane(window, 1, 2)
  })

  test('says in the window why it cannot start, and starts once it can', async ({
    sandbox,
    open,
  }) => {
    const obstacle = join(sandbox.musterHome, 'run')
    mkdirSync(sandbox.musterHome, { recursive: true, mode: 0o700 })
    writeFileSync(obstacle, '')
    const window = await open()
    await expect(window.page.getByText(obstacle)).toBeVisible()
    rmSync(obstacle)
    await startScript(sandbox, 'shell', SHELL)
    await expectWorkingPane(window, 1, 2)
  })

  test('says in the window that the home cannot be used', async ({ sandbox, open }) => {
    const file = join(sandbox.home, '.gitconfig')
    const { page } = await open({ env: { MUSTER_HOME: file } })
    await expect(page.getByText(`Cannot use ${file}`)).toBeVisible()
  })
})

test.describe('the window', () => {
  test('is one for each home, and a second start brings it forward', async ({ sandbox, open }) => {
    const { app } = await open()
    const window = await app.evaluateHandle(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0])
    await window.evaluate((only) => only?.hide())
    const { program, args } = appCommand()
    expect((await sandbox.run(program, args)).code).toBe(0)
    await expect.poll(() => window.evaluate((only) => only?.isVisible())).toBe(true)
    expect(app.windows()).toHaveLength(1)
  })

  test('opens at the size that it last had', async ({ open }) => {
    const sizeOf = ({ app }: AppWindow): Promise<number[] | undefined> =>
      app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getSize())
    const first = await open()
    await first.resize(1010, 620)
    await expect.poll(() => sizeOf(first)).toEqual([1010, 620])
    await first.quit()
    expect(await sizeOf(await open())).toEqual([1010, 620])
  })

  test("gives the page the folder that the system's picker chose", async ({ sandbox, open }) => {
    const { app, page } = await open()
    await app.evaluate(({ dialog }) => {
      // No test can click a native dialog, so this one picks the folder that it starts in.
      dialog.showOpenDialog = async (...args: unknown[]) => {
        const { defaultPath, properties } = args.at(-1) as Electron.OpenDialogOptions
        const chosen = defaultPath && properties?.includes('openDirectory') ? [defaultPath] : []
        return { canceled: chosen.length === 0, filePaths: chosen }
      }
    })
    await page.waitForURL('muster://app/index.html')
    const pick = (params: object): Promise<unknown> =>
      page.evaluate(`muster.call('pick.folder', ${JSON.stringify(params)})`)
    expect(await pick({ start: sandbox.home })).toEqual({ ok: true, value: sandbox.home })
    expect(await pick({})).toEqual({ ok: true, value: null })
  })

  test('follows the theme setting', async ({ sandbox, open }) => {
    const { app } = await open()
    await untilEngineAnswers(sandbox)
    for (const theme of ['dark', 'light'] as const) {
      await callEngine(sandbox, 'settings.update', { theme })
      await expect
        .poll(() => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource))
        .toBe(theme)
    }
  })

  test('has every action in its menu, and an action fires once by menu or by key', async ({
    sandbox,
    open,
  }) => {
    const window = await open()
    await startScript(sandbox, 'shell', SHELL)
    await enter(window, 'shell', 'ready>')
    const missing = await window.app.evaluate(
      ({ Menu }, actions) =>
        actions.filter((id) => !Menu.getApplicationMenu()?.getMenuItemById(id)),
      ACTIONS,
    )
    expect(missing).toEqual([])

    const fontSize = async (): Promise<number> =>
      (await callEngine(sandbox, 'settings.get', {})).fontSize
    const before = await fontSize()
    await window.chooseMenuItem('fontBigger')
    await expect.poll(fontSize).toBe(before + 1)
    await window.press('fontBigger')
    await expectWorkingPane(window, 1, 2)
    expect(await fontSize()).toBe(before + 2)
  })

  test('comes back after its page crashes', async ({ sandbox, open }) => {
    const window = await open()
    await startScript(sandbox, 'shell', SHELL)
    await expectWorkingPane(window, 1, 2)
    const contents = await window.app.evaluateHandle(
      ({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.webContents,
    )
    // Playwright does not follow a page across a crash, so the main process reads the new one.
    await contents.evaluate(async (page) => {
      const reloaded = new Promise<void>((resolve) =>
        page?.once('did-finish-load', () => resolve()),
      )
      if (page) process.kill(page.getOSProcessId(), 'SIGKILL')
      await reloaded
    })
    await expect
      .poll(() => contents.evaluate((page) => page?.executeJavaScript('document.body.innerText')))
      .toMatch(/sum\s3/)
  })

  test('cannot be led elsewhere, reach the network or Node, or run injected script', async ({
    sandbox,
    open,
  }) => {
    const requests: (string | undefined)[] = []
    const server = createServer((request, response) =>
      response.end(String(requests.push(request.url))),
    )
    await once(server.listen(0, '127.0.0.1').unref(), 'listening')
    const elsewhere = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
    const window = await open()
    await startScript(sandbox, 'shell', SHELL)
    await expectWorkingPane(window, 1, 2)

    const outcome = await window.page.evaluate(async (url) => {
      const script = document.createElement('script')
      script.textContent = 'document.body.dataset.injected = "yes"'
      document.body.append(script)
      return {
        injected: 'injected' in document.body.dataset,
        node: 'require' in globalThis || 'process' in globalThis,
        fetched: await fetch(url, { mode: 'no-cors' }).then(
          () => true,
          () => false,
        ),
        popup: globalThis.open(url) !== null,
        notifications: await Notification.requestPermission(),
      }
    }, elsewhere)
    expect(outcome).toEqual({
      injected: false,
      node: false,
      fetched: false,
      popup: false,
      notifications: 'denied',
    })

    const prevented = await window.app.evaluate(({ BrowserWindow }, url) => {
      const page = BrowserWindow.getAllWindows()[0]?.webContents
      return new Promise((resolve) => {
        page?.once('will-frame-navigate', (event) => resolve(event.defaultPrevented))
        void page?.executeJavaScript(`location.href = '${url}'`)
      })
    }, elsewhere)
    expect(prevented).toBe(true)
    expect(await window.page.evaluate('location.href')).toBe('muster://app/index.html')
    expect(requests).toEqual([])
    server.close()
  })

  test('answers only well-formed calls, and only from its own page', async ({ open }) => {
    const { app, page } = await open()
    const call = (name: string, params: object): Promise<unknown> =>
      page.evaluate(`muster.call('${name}', ${JSON.stringify(params)})`)
    await page.waitForURL('muster://app/index.html')
    expect(await call('clipboard.write', { text: 'a' })).toMatchObject({ ok: true })
    expect(await call('clipboard.write', { text: 1 })).toMatchObject({ code: 'invalid' })
    expect(await call('constructor', {})).toMatchObject({ code: 'invalid' })

    await app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]?.loadURL('data:text/html,other'),
    )
    expect(await call('clipboard.write', { text: 'a' })).toMatchObject({ code: 'forbidden' })
  })
})
