import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PLAIN_ASK } from '#adapters/ask-wording'
import type { Ask, Outcome } from '#shared/approval'
import { AUDIT_PAGE } from '#shared/audit'
import { resolveHome } from '../electron/engine/home'
import type { Sandbox } from './harness/sandbox'
import { IN_LONG_RUN } from './harness/size'
import type { AppWindow } from './harness/window'
import { callEngine, enter, muster, startScript, zoomInto } from './harness/window-peers'
import { bash, sequence } from './model'
import { ApprovalsPage } from './pages/approvals-page'
import { buttonIn, FleetPage } from './pages/fleet-page'
import { expect, test } from './pages/test'

/** Writes a long history into the database, through the app's Node, which has SQLite. */
async function recordPast(window: AppWindow, sandbox: Sandbox, count: number): Promise<void> {
  const rows = Array.from({ length: count }, (_, index) => {
    const command = `make target-${index + 1}.`
    const askedAt = Date.now() - (count - index) * 600_000
    const ask: Ask = {
      ...PLAIN_ASK,
      kind: 'command',
      tool: 'Bash',
      summary: command,
      content: command,
      cwd: sandbox.home,
    }
    const outcome: Outcome = { type: 'expired', at: askedAt + 120_000 }
    return [`old-${index}`, JSON.stringify(ask), askedAt, JSON.stringify(outcome), outcome.at]
  })
  await window.app.evaluate(
    (_, { path, rows }) => {
      const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path)
      const insert = database.prepare(`INSERT INTO approvals
        (id, key, ask, asked_at, outcome, settled_at, peer, peer_name, launch, risks, ending, account)
        VALUES (?1, ?1, ?2, ?3, ?4, ?5, 'p_000000000000', 'retired', 'old', '[]', 'expired', '')`)
      database.exec('BEGIN')
      for (const row of rows) insert.run(...row)
      database.exec('COMMIT')
      database.close()
    },
    { path: resolveHome(sandbox.env).database, rows },
  )
}

test(
  'the audit follows requests as they come, finds them, and pages through the past',
  IN_LONG_RUN,
  async ({ ui, sandbox, backstage }) => {
    const past = AUDIT_PAGE * 2 + 30
    await recordPast(ui.window, sandbox, past)
    const view = new ApprovalsPage(ui)
    const { requests, search, detail } = view
    await ui.command('search the audit')
    await expect(search).toBeFocused()
    await expect(requests.first()).toContainText(`target-${past}.`)

    const risky = 'rm -rf "<b>build</b>\u202e"'
    const api = await backstage.claude('api', sequence(bash('touch made'), bash(risky)))

    await test.step('a request is listed while it waits, and then with its decider', async () => {
      await expect(requests.first()).toContainText(/api.*touch made.*waiting/)
      await expect(view.tab('Approvals')).toHaveText('Approvals 1')
      await ui.allow('api')
      await expect(requests.nth(1)).toContainText(/touch made.*allowed.*by you in the window/)
      await expect(requests.first()).toContainText('rm -rf "<b>build</b>U+202E"')
      await expect(requests.first()).toContainText('recursive delete')
      expect(existsSync(join(api.cwd, 'made'))).toBe(true)
      const [waiting] = await callEngine(sandbox, 'approval.list', {})
      await muster(sandbox, 'deny', waiting?.id ?? '', '--reason', 'Keep the cache')
      await expect(requests.first()).toContainText(/denied.*by you on the command line/)
    })

    await test.step('search by content, decider, reason, outcome and peer', async () => {
      await search.fill('MADE touch')
      await expect(requests).toHaveText([/touch made/])
      await search.fill('command line')
      await expect(requests).toHaveText([/rm -rf/])
      await search.fill('target-7.')
      await expect(requests).toHaveText([/retired.*target-7\..*expired.*2m/])
      await search.fill('cache')
      await expect(requests).toHaveText([/rm -rf/])
      await search.press('ArrowDown')
      await ui.page.keyboard.press('Enter')
      await expect(detail).toContainText('Keep the cache')
      await expect(detail.getByTestId('content')).toHaveText('rm -rf "<b>build</b>U+202E"')
      await view.audit.getByLabel('Outcome').selectOption('allowed')
      await buttonIn(view.audit, 'Show all requests').click()
      await view.audit.getByLabel('Peer').selectOption('api')
      await expect(requests).toHaveText([/rm -rf/, /touch made/])
      await view.audit.getByLabel('Peer').selectOption('Any peer')
    })

    await test.step('the oldest is reached, and stays in view when another arrives', async () => {
      const count = view.audit.getByRole('status')
      for (const loaded of [AUDIT_PAGE, AUDIT_PAGE * 2, past + 2]) {
        await expect(count).toContainText(`${loaded} requests`)
        await view.table.press('End')
      }
      const oldest = requests.filter({ hasText: 'target-1.' })
      await expect(oldest).toBeInViewport()
      expect(await requests.count()).toBeLessThan(40)
      const place = await oldest.boundingBox()
      await backstage.send(api, bash('touch later'))
      await expect(count).toHaveText(`${past + 3} requests`)
      await expect.poll(() => oldest.boundingBox()).toEqual(place)
    })

    await buttonIn(ui.card('api'), 'Go to pane').click()
    await expect(ui.window.terminal('api').element.locator('textarea')).toBeFocused()
  },
)

test(
  'another tab draws no pane and resizes none, and is remembered',
  IN_LONG_RUN,
  async ({ ui, sandbox, open }) => {
    const view = new ApprovalsPage(ui)
    // Notes each new size, and answers each line that it reads.
    const script = `trap 'stty size >> sizes' WINCH; : > sizes; echo watching
    while :; do read -t 0.1 line && echo "got $line"; done`
    await startScript(sandbox, 'watcher', script)
    const sizesAfter = async (word: string): Promise<string> => {
      await expect(ui.window.terminal('watcher').element.locator('textarea')).toBeFocused()
      await ui.page.keyboard.type(`${word}\n`)
      await expect.poll(() => ui.window.paneText('watcher')).toContain(`got ${word}`)
      return readFileSync(join(sandbox.home, 'sizes'), 'utf8')
    }

    for (const [name, arrive] of Object.entries({ tile: enter, zoomed: zoomInto })) {
      await arrive(ui.window, 'watcher', 'watching')
      const before = await sizesAfter(`${name}-before`)
      await ui.window.press('nextTab')
      await expect(view.audit).toContainText('No agent has asked for anything yet')
      await expect(ui.page.locator('.xterm')).toHaveCount(0)
      for (const tab of ['Prompts', 'Mail', 'Desk', 'Activity']) {
        await ui.window.press('nextTab')
        await expect(view.tab(tab)).toHaveAttribute('aria-selected', 'true')
      }
      await ui.window.press('nextTab')
      expect(await sizesAfter(`${name}-after`)).toBe(before)
    }

    await view.tab('Approvals').click()
    await ui.command('watcher')
    await expect(view.tab('Fleet')).toHaveAttribute('aria-selected', 'true')
    await sizesAfter('returned')

    await ui.command('approvals tab')
    await expect(view.rules).toBeVisible()
    await ui.window.quit()
    await expect(new ApprovalsPage(new FleetPage(await open())).rules).toBeVisible()
  },
)
