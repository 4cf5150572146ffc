import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './desktop/test'
import { IN_LONG_RUN } from './harness/size'
import type { AppWindow } from './harness/window'
import { callEngine, muster, startScript, untilEngineAnswers } from './harness/window-peers'
import { bash, say, sequence } from './model'
import { FleetPage } from './pages/fleet-page'

/** The window as the desktop sees it. */
function native({ app }: AppWindow): Promise<{ shown: boolean; focused: boolean; title: string }> {
  return app.evaluate(({ BrowserWindow }) => {
    const [only] = BrowserWindow.getAllWindows()
    if (!only) throw new Error('The window is gone.')
    return { shown: only.isVisible(), focused: only.isFocused(), title: only.getTitle() }
  })
}

/** As its close button does. */
async function close({ app }: AppWindow): Promise<void> {
  await app.evaluate(({ BrowserWindow }) => {
    setImmediate(() => BrowserWindow.getAllWindows()[0]?.close())
  })
}

const CALM = ['Nothing needs you', 'Show Muster', 'Quit']

test(
  'notifications and the tray lead to what waits and to who finished',
  IN_LONG_RUN,
  async ({ desktop: { env, notifications, panel }, open, sandbox, backstage }) => {
    await panel.start()
    const engine = await sandbox.serve()
    const window = await open({ env })
    const ui = new FleetPage(window)
    const [api, web] = await Promise.all([backstage.claude('api'), backstage.claude('web')])
    const denyAll = async (): Promise<void> => {
      for (const { id } of await callEngine(sandbox, 'approval.list', {})) {
        await callEngine(sandbox, 'approval.decide', { id, decision: { verdict: 'deny' } })
      }
    }
    const bothIdle = async (): Promise<void> => {
      const idle = { status: { activity: 'idle' } }
      await expect.poll(() => backstage.peers()).toMatchObject([idle, idle])
    }
    await expect.poll(() => panel.labels()).toEqual(CALM)
    const calmIcon = await panel.icon()

    await test.step('the peer in view is quiet, and the other is not', async () => {
      await ui.act('api', 'Zoom in')
      await expect.poll(() => native(window)).toMatchObject({ focused: true })
      await backstage.send(api, bash('touch in_view'))
      await expect(ui.card('api')).toBeVisible()
      await backstage.send(web, bash('echo "<b>a_b</b>" && touch made'))
      await expect
        .poll(() => notifications.alerts)
        .toMatchObject([
          {
            title: 'web wants to run a command',
            body: 'echo "&lt;b&gt;a_b&lt;/b&gt;" &amp;&amp; touch made',
            actions: ['default', 'Show'],
          },
        ])
      expect(await panel.labels()).toEqual([
        'Waiting for you',
        'api: touch in_view',
        'web: echo "<b>a_b</b>" && touch made',
        'Show Muster',
        'Quit',
      ])
      expect(await panel.tooltip()).toBe('Muster: 2 waiting')
      expect(await panel.icon()).not.toBe(calmIcon)
      expect(await native(window)).toMatchObject({ title: '2 waiting · Muster' })
    })

    await test.step('a closed window stays in the tray, and a click decides nothing', async () => {
      await close(window)
      await expect.poll(() => native(window)).toMatchObject({ shown: false })
      await expect(ui.page.locator('[data-terminal]')).toHaveCount(0)
      notifications.click()
      await expect(ui.card('web')).toBeFocused()
      expect(await native(window)).toMatchObject({ shown: true })
      await expect.poll(() => notifications.open).toEqual([])
      await panel.choose('api: touch in_view')
      await expect(ui.card('api')).toBeFocused()
      expect(await backstage.waiting()).toEqual(['api', 'web'])
      expect(existsSync(join(web.cwd, 'made'))).toBe(false)
    })

    await test.step('a hidden window sees nothing, and a muted peer is quiet', async () => {
      await ui.act('web', 'Mute')
      await expect(ui.row('web').getByRole('img', { name: 'Muted' })).toBeVisible()
      await denyAll()
      await expect.poll(() => panel.tooltip()).toBe('Muster: 1 finished')
      await bothIdle()
      await expect.poll(async () => (await backstage.peer('api'))?.unread).toBe(0)
      await close(window)
      await expect(ui.page.locator('[data-terminal]')).toHaveCount(0)
      await backstage.send(web, say('Styled the cart'))
      await expect.poll(() => panel.labels()).toContain('web: Styled the cart')
    })

    await test.step('what a rule allows is quiet, and a finish is not', async () => {
      await muster(sandbox, 'rule', 'add', '--peer', 'api', '--allow-command', 'touch ruled')
      notifications.capabilities = ['body', 'actions']
      await backstage.send(api, sequence(bash('touch ruled'), say('Q&A is written')))
      await expect
        .poll(() => notifications.alerts.slice(1))
        .toMatchObject([{ title: 'api finished', body: 'Q&A is written' }])
      expect(existsSync(join(api.cwd, 'ruled'))).toBe(true)
      expect(await panel.tooltip()).toBe('Muster: 2 finished')
    })

    await test.step('a new engine, or an unmuted peer, announces nothing old', async () => {
      notifications.dismissAll()
      await engine.kill()
      await untilEngineAnswers(sandbox)
      await bothIdle()
      await callEngine(sandbox, 'peer.mute', { peer: web.id, muted: false })
      await backstage.send(web, bash('touch one'))
      await expect.poll(() => notifications.alerts.slice(2)).toMatchObject([{ body: 'touch one' }])
      await panel.choose('api: Q&A is written')
      await expect.poll(() => window.paneText('api')).toContain('Q&A is written')
      await expect.poll(() => panel.tooltip()).toBe('Muster: 1 waiting')
    })

    await test.step('behind another window, requests share a notification until settled', async () => {
      await window.app.evaluate(({ BaseWindow }) => new BaseWindow().focus())
      await expect.poll(() => native(window)).toMatchObject({ shown: true, focused: false })
      await backstage.send(api, bash('touch two'))
      await expect
        .poll(() => notifications.open)
        .toMatchObject([{ title: '2 waiting', body: 'web: touch one\napi: touch two' }])
      const alerts = notifications.alerts.length
      await muster(sandbox, 'stop', 'api')
      await expect.poll(() => notifications.open).toMatchObject([{ body: 'touch one' }])
      await muster(sandbox, 'stop', 'web')
      await expect.poll(() => notifications.open).toEqual([])
      expect(notifications.alerts).toHaveLength(alerts)
      await expect.poll(() => panel.labels()).toEqual(CALM)
    })
  },
)

test(
  'the window is never left out of reach',
  IN_LONG_RUN,
  async ({ desktop: { env, panel }, open, sandbox }) => {
    await test.step('with no tray, closing quits', async () => {
      const window = await open({ env })
      await untilEngineAnswers(sandbox)
      await close(window)
      await window.ended
    })

    const window = await open({ env })
    const hide = async (): Promise<void> => {
      await expect.poll(() => panel.labels()).toEqual(CALM)
      await close(window)
      await expect.poll(() => native(window)).toMatchObject({ shown: false })
    }
    await startScript(sandbox, 'shell', 'echo still here; exec cat')

    await test.step('a second start shows it, and so does the end of the panel', async () => {
      await panel.start()
      await hide()
      expect((await sandbox.muster([], { env })).code).toBe(0)
      await expect.poll(() => window.paneText('shell')).toContain('still here')
      await hide()
      await panel.stop()
      await expect.poll(() => native(window)).toMatchObject({ shown: true })
    })

    await test.step('Quit in the tray hands the fleet over', async () => {
      await panel.start()
      await hide()
      // The app may be gone before it answers.
      await panel.choose('Quit').catch(() => null)
      await window.ended
      await untilEngineAnswers(sandbox)
      expect(await callEngine(sandbox, 'engine.info', {})).toMatchObject({ host: 'background' })
      expect(await sandbox.json(['ls'])).toMatchObject([{ name: 'shell', state: 'live' }])
    })
  },
)

test('the owner unmutes a peer, sets the timeout, and turns off notifications and hiding', async ({
  desktop: { env, panel },
  open,
  sandbox,
  backstage,
}) => {
  await panel.start()
  const ui = new FleetPage(await open({ env }))
  await expect(ui.statusBar).toContainText('No peers')
  await backstage.add({ name: 'api', runtime: 'claude', cwd: sandbox.home })
  for (const action of ['Mute', 'Unmute']) {
    await ui.act('api', action)
    await expect.poll(() => backstage.peer('api')).toMatchObject({ muted: action === 'Mute' })
  }

  await ui.window.press('settings')
  await ui.field('Deny unanswered requests').selectOption('After 5 minutes')
  for (const label of ['Show notifications', 'Close to the tray']) {
    await ui.field(label).click()
    await expect(ui.field(label)).not.toBeChecked()
  }
  expect(await callEngine(sandbox, 'settings.get', {})).toMatchObject({
    denyAfter: 300,
    notifications: false,
    keepInTray: false,
  })
  await expect.poll(() => panel.labels()).toEqual(CALM)
  await close(ui.window)
  await ui.window.ended
})
