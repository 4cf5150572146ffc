import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Approval } from '#shared/approval'
import { addPeer, started } from './cli/fleet'
import { CLOCK_UNAVAILABLE, MovableClock } from './harness/clock'
import { IN_LONG_RUN } from './harness/size'
import { callEngine, untilEngineAnswers } from './harness/window-peers'
import { bash, limitedUntil, say } from './model'
import { FleetPage } from './pages/fleet-page'
import { expect, test } from './pages/test'
import { claudeSubscription } from './world/claude-config'

const HOUR_SECONDS = 3600

test.skip(CLOCK_UNAVAILABLE !== null, CLOCK_UNAVAILABLE ?? '')

test(
  'a laptop wakes to its card and its agents, and only the limit has run out',
  IN_LONG_RUN,
  async ({ open, sandbox, backstage }) => {
    const clock = new MovableClock(sandbox)
    const env = { ...clock.env, ...claudeSubscription(sandbox.model.url) }
    const ui = new FleetPage(await open({ env }))
    await ui.window.resize(1600, 900)
    await untilEngineAnswers(sandbox)
    await callEngine(sandbox, 'settings.update', { denyAfter: 1800 })
    const resetsAt = (Math.round(Date.now() / 1000) + 2 * HOUR_SECONDS) * 1000
    const [ada] = await Promise.all([
      backstage.claude('ada', bash('touch made')),
      backstage.claude('bob', limitedUntil(resetsAt, say('too soon'))),
      backstage.claude('cyd'),
    ])
    await expect(ui.standing('bob')).toContainText('limited')
    await expect(ui.standing('cyd')).toContainText('idle')
    await expect(ui.card('ada').getByRole('timer')).toContainText(/denied in 2\d:/)
    const statuses = async (): Promise<string[]> =>
      (await backstage.peers()).map(({ status }) =>
        'pid' in status ? `${status.pid}` : status.state,
      )
    const before = await statuses()

    await clock.sleep(8 * HOUR_SECONDS)
    await expect.poll(() => sandbox.model.userTexts.join()).toContain('Go on where you left off')
    await expect(ui.window.tile('cyd').locator('time')).toHaveText('8h')
    await expect(ui.card('ada').getByRole('timer')).toContainText(/denied in 2\d:/)
    expect(await statuses()).toEqual(before)

    // The next engine has only the stored times to go by.
    await ui.window.kill()
    const next = new FleetPage(await open({ env }))
    await expect(next.card('ada').getByRole('timer')).toContainText(/denied in 2\d:/)
    expect(await statuses()).toEqual(before)
    expect(existsSync(join(ada.cwd, 'made'))).toBe(false)
    await next.allow('ada')
    await expect.poll(() => existsSync(join(ada.cwd, 'made'))).toBe(true)
  },
)

test('a request is denied after its time, neither at a jump nor an hour late', async ({
  sandbox,
  backstage,
}) => {
  const clock = new MovableClock(sandbox)
  await sandbox.serve({ env: clock.env })
  await callEngine(sandbox, 'settings.update', { denyAfter: 1800 })
  await backstage.claude('ada', bash('touch made'))
  const waiting = (): Promise<Approval[]> => callEngine(sandbox, 'approval.list', {})
  const minutesLeft = async (): Promise<number[]> =>
    (await waiting()).map(({ deadline }) => ((deadline?.at ?? 0) - clock.now()) / 60_000)
  await expect.poll(waiting).toHaveLength(1)

  for (const jump of [() => clock.sleep(HOUR_SECONDS), () => clock.move(-3 * HOUR_SECONDS)]) {
    await jump()
    // A change of settings sets each deadline afresh.
    await callEngine(sandbox, 'settings.update', { denyAfter: 1740 + clock.noticed().length })
    const [left] = await minutesLeft()
    expect(left).toBeGreaterThan(25)
    expect(left).toBeLessThan(30)
  }
  await callEngine(sandbox, 'settings.update', { denyAfter: 1 })
  await expect
    .poll(() => sandbox.model.toolResults.map(({ text }) => text).join())
    .toContain('Nobody answered in time')
})

test(
  'OpenCode answers once after the clock is set back, also after a restart',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const clock = new MovableClock(sandbox)
    await sandbox.serve({ env: clock.env })
    const options = ['--runtime', 'opencode', '--trust']
    const ada = await started(addPeer(sandbox, 'ada', sandbox.repo('ada'), options))
    await ada.tell(bash('touch made'))
    const { id } = await ada.request()
    clock.move(-HOUR_SECONDS)
    await sandbox.json(['deny', id])
    await ada.becomes({ activity: 'idle' })
    expect(sandbox.model.toolResults).toHaveLength(1)

    await ada.do('restart')
    await ada.tell(say('Still here.'))
    await ada.shows('Still here.')
    await ada.becomes({ activity: 'idle' })
  },
)
