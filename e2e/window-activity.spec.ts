import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ACTIVITY_PAGE } from '#shared/activity'
import { resolveHome } from '../electron/engine/home'
import { playAsciicast } from './harness/asciicast'
import type { Sandbox } from './harness/sandbox'
import type { AppWindow } from './harness/window'
import { callEngine } from './harness/window-peers'
import { TerminalOnScreen } from './harness/window-terminal'
import { bash, say, sequence } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

/** Writes a long past into the database, through the app's Node, which has SQLite. */
async function recordPast(window: AppWindow, sandbox: Sandbox, count: number): Promise<void> {
  await window.app.evaluate(
    (_, { path, count }) => {
      const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path)
      database.exec(`
        WITH RECURSIVE past (n) AS (SELECT 1 UNION SELECT n + 1 FROM past WHERE n < ${count})
        INSERT INTO activity (at, kind, event, summary, detail)
        SELECT ${Date.now()} - (${count} - n) * 600000, 'notice', 'notice', 'Old news ' || n || '.', ''
        FROM past`)
      database.close()
    },
    { path: resolveHome(sandbox.env).database, count },
  )
}

test('the timeline follows the fleet, and replays a terminal as it was at an event', async ({
  ui,
  sandbox,
  backstage,
}) => {
  const { page, window } = ui
  const timeline = page.getByRole('listbox', { name: 'Events' })
  const rows = timeline.getByRole('option')
  const replay = page.getByRole('region', { name: 'Replay' })
  const scrubber = replay.getByRole('slider')
  const terminal = new TerminalOnScreen(replay.locator('[data-terminal]'))
  const screen = async (): Promise<string> => (await terminal.rows()).join('\n').trim()
  await recordPast(window, sandbox, ACTIVITY_PAGE * 2 + 30)
  await page.getByRole('tab', { name: 'Activity' }).click()

  await test.step('the past is paged in, and only what is in view is drawn', async () => {
    await expect(async () => {
      await timeline.press('End')
      await expect(replay).toContainText('Old news 1.', { timeout: 500 })
    }).toPass()
    await expect(replay).toContainText('no terminal to show')
    expect(await rows.count()).toBeLessThan(40)
    await timeline.press('Home')
  })

  const api = await backstage.claude('api')
  const live = async (): Promise<string> =>
    (await sandbox.muster(['screen', 'api'])).stdout.replace(/ +$/gm, '').trim()
  await backstage.send(api, sequence(bash('touch made'), say('All is <b>done</b>')))
  await expect.poll(live).toContain('Do you want to proceed?')
  await buttonIn(ui.card('api'), 'Allow').click()
  await expect.poll(live).toContain('All is')
  await callEngine(sandbox, 'peer.stop', { peer: api.id })

  await test.step('events arrive live, and are filtered', async () => {
    await expect(rows.first()).toContainText('api was stopped')
    await page.getByLabel('Peer', { exact: true }).selectOption({ label: 'api' })
    await expect(rows).toHaveCount(6)
    await page.getByLabel('Kind').selectOption('approval')
    await expect(rows).toHaveText([/allowed by you in the window/, /wants to run a command/])
    await page.getByLabel('Search the activity').fill('ALLOWED touch')
    await expect(rows).toHaveCount(1)
  })

  await test.step('the replay opens at the event, and seeks both ways', async () => {
    await page.keyboard.press('ArrowDown')
    await page.keyboard.press('ArrowDown')
    await expect.poll(screen).toContain('Do you want to proceed?')
    const atEvent = await screen()
    expect(atEvent).not.toContain('All is')

    await page.keyboard.press('Enter')
    await expect(scrubber).toBeFocused()
    await page.keyboard.press('End')
    await expect.poll(screen).toContain('All is')
    await expect(replay.getByRole('status')).toHaveText('Not running')
    await scrubber.fill('0')
    await expect.poll(screen).toBe('')
    await page.keyboard.press('e')
    await expect.poll(screen).toBe(atEvent)

    await replay.getByLabel('Speed').selectOption('8')
    await scrubber.press('Space')
    await expect.poll(screen).toContain('All is')
    await expect(buttonIn(replay, 'Play')).toBeVisible()
    await page.keyboard.press('Escape')
    await expect(timeline).toBeFocused()
  })

  await test.step('it is exported where the owner says', async () => {
    const filePath = join(sandbox.home, 'api.cast')
    await window.app.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    }, filePath)
    await buttonIn(replay, 'Export…').click()
    await expect(ui.toasts).toContainText(filePath)
    const { marks, last } = await playAsciicast(readFileSync(filePath, 'utf8'))
    expect(marks['had its request allowed by you in the window']).toContain(
      'Do you want to proceed?',
    )
    expect(last).toContain('All is')
  })

  await test.step('it says why there is no recording', async () => {
    await page.getByLabel('Search the activity').fill('no such thing')
    await buttonIn(page.getByRole('main'), 'Show all events').click()
    await callEngine(sandbox, 'settings.update', { record: false })
    await backstage.start(await backstage.program('quiet'))
    await rows.filter({ hasText: 'quiet started' }).click()
    await expect(replay).toContainText('Recording was turned off at that time.')
    await expect(buttonIn(replay, 'Export…')).toBeDisabled()
  })
})
