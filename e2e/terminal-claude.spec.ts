import { inLongRunIf } from './harness/size'
import { expect, test } from './harness/window'
import { muster, startClaude, zoomInto } from './harness/window-peers'
import { say } from './model'

const LONG_REPLY = Array.from({ length: 60 }, (_, index) => `Paragraph ${index + 1}.`).join('\n\n')

for (const display of ['inline', 'fullscreen']) {
  test(
    `Claude ${display} can be scrolled, searched and resized`,
    inLongRunIf(display === 'fullscreen'),
    async ({ sandbox, open }) => {
      const window = await open()
      const { page } = window
      await startClaude(sandbox, 'agent', '--display', display)
      const terminal = await zoomInto(window, 'agent', '❯')
      const visible = async () => (await terminal.rows()).join('\n')
      await sandbox.muster(['send', 'agent'], { input: say(LONG_REPLY) })
      await expect.poll(visible).toContain('Paragraph 60.')

      await window.press('find')
      await page.getByLabel('Find in terminal').fill('Paragraph 2.')
      await expect(page.locator('.terminal-search output')).toHaveText(
        display === 'inline' ? '1 of 1' : 'No matches',
      )
      await page.keyboard.press('Escape')

      await terminal.element.hover()
      for (const [distance, text] of [
        [400, 'Paragraph 60.'],
        [-400, 'Paragraph 1.'],
        [400, 'manual mode'],
      ]) {
        await expect(async () => {
          await page.mouse.wheel(0, distance)
          expect(await visible()).toContain(text)
        }).toPass({ intervals: [20] })
      }

      const before = await terminal.size()
      await window.resize(1100, 700)
      await expect.poll(() => terminal.size()).not.toBe(before)
      await expect(async () => {
        const rule = (await muster(sandbox, 'screen', 'agent')).match(/^─+$/gm).at(-1)
        expect(await terminal.size()).toContain(String(rule.length))
        expect(await terminal.text()).toContain(rule)
      }).toPass()
    },
  )
}

test('Claude takes a pasted image, and is not suspended by Ctrl+Z', async ({ sandbox, open }) => {
  const window = await open()
  await startClaude(sandbox, 'agent')
  const terminal = await zoomInto(window, 'agent', '❯')
  await window.page.keyboard.press('Control+z')
  await window.copyImage(16, 16)
  await window.press('paste')
  await expect.poll(() => terminal.text()).toContain('[Image #1]')

  await window.page.getByRole('tab', { name: 'Attach' }).click()
  const attached = window.terminal('agent', 'attach')
  await expect.poll(() => attached.text()).toContain('[Image #1]')
  await window.page.keyboard.press('Control+z')
  await expect.poll(() => attached.text()).toContain('cannot be suspended')
  await window.page.keyboard.type('look\n')
  await expect.poll(() => sandbox.model.userTexts.join()).toContain('look')
})
