import { setTimeout as sleep } from 'node:timers/promises'
import { callEngine, zoomInto } from './harness/window-peers'
import { expect, test } from './pages/test'

test('an overdue agent stays up while it is zoomed, and sleeps once you leave', async ({
  ui,
  backstage,
  sandbox,
}) => {
  await backstage.claude('api')
  await zoomInto(ui.window, 'api', 'Claude Code')
  await callEngine(sandbox, 'settings.update', { sleepAfter: 0.001 })
  await sleep(1500)
  expect((await backstage.peer('api'))?.status.state).toBe('live')
  await ui.window.press('zoom')
  await expect(ui.standing('api')).toHaveText('asleep')
})
