import { randomUUID } from 'node:crypto'
import { appendFileSync, renameSync } from 'node:fs'
import { IN_LONG_RUN, LONG } from './harness/size'
import { callEngine } from './harness/window-peers'
import { bash, say, sequence } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

const STEPS = LONG ? 50_000 : 2000

test(
  'a conversation is followed, searched and resumed in the window',
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    const api = await backstage.claude('api')
    const control = (control) => callEngine(sandbox, 'peer.control', { peer: api.id, control })
    const log = ui.zoom.getByRole('log')
    await ui.window.press('zoom')
    await ui.zoom.getByRole('tab', { name: 'Conversation' }).click()
    await expect(buttonIn(ui.zoom, 'Send a message…')).toBeVisible()

    await test.step('a turn shows as it goes, with its tools folded', async () => {
      const reply =
        'The total **rounds** now:\n\n- `roundCents` is in `src/cart/total.ts`\n- <b>no markup</b>'
      await backstage.send(
        api,
        `Fix the total.\n${sequence(bash('seq 31 33 | tee made'), say(reply))}`,
      )
      await expect(log.getByRole('button', { name: /^Bash seq 31 33/ })).toBeVisible()
      await ui.allow('api')
      await expect(log.locator('.markdown strong')).toHaveText('rounds')
      await expect(log.getByRole('listitem').last()).toHaveText('<b>no markup</b>')
      await expect(log.getByRole('article').first()).toHaveText(
        /^You, by mail[\d:]+Fix the total\.\s\S+$/,
      )
      await log.getByRole('button', { name: /^Bash result/ }).click()
      await expect(log.locator('pre')).toHaveText('31\n32\n33')
    })

    const first = (await backstage.peer('api')).sessionId
    await control('clear')
    await expect(log).toBeHidden()
    await backstage.send(api, say('Another matter.'))
    await expect(log).toContainText('Another matter.')
    const second = (await backstage.peer('api')).sessionId
    const transcriptOf = async (id) =>
      (await sandbox.run('find', [sandbox.home, '-name', `${id}.jsonl`])).stdout.trim()

    await test.step('a long one stays at its end, and draws only what is in sight', async () => {
      const lines = Array.from({ length: STEPS }, (_, step) => {
        const filler = 'Some more words.\n'.repeat(step === 700 ? 200 : step % 4)
        const message = { role: 'user', content: `${filler}step-${step}-end` }
        const timestamp = new Date().toISOString()
        return `${JSON.stringify({ type: 'user', uuid: randomUUID(), timestamp, message })}\n`
      })
      appendFileSync(await transcriptOf(second), lines.join(''))
      await expect(log.getByText(`step-${STEPS - 1}-end`)).toBeInViewport()
      expect(await log.getByRole('article').count()).toBeLessThan(50)
      await log.press('Home')
      await expect(log.getByText('Another matter.')).toBeInViewport()
    })

    await test.step('a search leads to the match, however deep in its entry', async () => {
      await ui.window.press('find')
      await ui.page.keyboard.type('P-700-E')
      await expect(ui.dialog.getByRole('status')).toHaveText(/^1 result/)
      await ui.page.keyboard.press('Enter')
      const markInSight = () =>
        log.evaluate((list) => {
          const [range] = CSS.highlights.get('search-terms') ?? []
          const { top, bottom } = list.getBoundingClientRect()
          const y = range?.getBoundingClientRect().top
          return y > top && y < bottom ? range.toString() : null
        })
      await expect.poll(markInSight).toBe('p-700-e')
    })

    await test.step('the palette finds an earlier session, which is resumed once it is there', async () => {
      await ui.window.press('zoom')
      await ui.command('cart/total.ts')
      await expect(ui.dialog.getByRole('status')).toHaveText(/^1 result/)
      await ui.page.keyboard.press('Enter')
      await expect(log.locator('[aria-current]')).toContainText('The total rounds now')
      await expect(ui.zoom.getByLabel('Session')).toHaveValue(first)

      const transcript = await transcriptOf(first)
      const { status } = await backstage.peer('api')
      renameSync(transcript, `${transcript}.away`)
      await buttonIn(ui.zoom, 'Resume this session').click()
      await ui.submit('Resume')
      await expect(ui.zoom.getByRole('alert')).toContainText(transcript)
      await expect(log).toContainText('The total rounds now')
      expect(await backstage.peer('api')).toMatchObject({
        sessionId: second,
        status: { pid: status.pid },
      })

      renameSync(`${transcript}.away`, transcript)
      await buttonIn(ui.zoom, 'Resume this session').click()
      await ui.submit('Resume')
      await expect
        .poll(() => backstage.peer('api'))
        .toMatchObject({ sessionId: first, status: { state: 'live' } })
      await backstage.send(api, say('Back again.'))
      await expect(log).toContainText(/The total rounds now.*Back again\./s)
      await expect(ui.zoom.getByRole('alert')).toBeHidden()
    })

    await callEngine(sandbox, 'peer.stop', { peer: api.id })
    await ui.zoom.getByLabel('Session').selectOption(second)
    await expect(log.getByText(`step-${STEPS - 1}-end`)).toBeInViewport()
  },
)
