import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { promisify } from 'node:util'
import { ROOT } from '../../scripts/setup/project.mjs'
import { addClaude, started } from '../cli/fleet'
import { expect } from '../harness/test'
import { keysOf } from '../harness/window'
import { TerminalOnScreen } from '../harness/window-terminal'
import { bash, mailTool, sequence } from '../model'
import { buttonIn } from '../pages/fleet-page'

/** In the checkout, and with the tests' own environment, which knows the way to a registry. */
export async function npm(...args) {
  const options = { cwd: ROOT, maxBuffer: 1 << 26 }
  return (await promisify(execFile)('npm', args, options)).stdout
}

export async function engineOf(user) {
  const { status, detail } = (await user.json(['doctor'])).find(({ name }) => name === 'engine')
  return `${status} ${detail}`
}

export async function allow(page, peer, file) {
  const card = page.locator(`[data-testid="card"][data-peer="${peer.name}"]`)
  await expect(card).toContainText(`touch ${file}`)
  expect(existsSync(peer.file(file))).toBe(false)
  await buttonIn(card, 'Allow').hover()
  await buttonIn(card, 'Allow').click()
  await expect.poll(() => existsSync(peer.file(file))).toBe(true)
}

/** Launches Claude, attaches through node-pty, allows what its hook asks, and hears from its MCP server. */
export async function doMainJob(user, page) {
  await expect(() => user.json(['ls'])).toPass()
  const ada = await started(addClaude(user, 'ada', ['--trust'], {}))
  await page.getByRole('tree', { name: 'Peers' }).locator('[data-peer="ada"]').click()
  await page.keyboard.press(keysOf('zoom'))
  await page.getByRole('tab', { name: 'Attach' }).click()
  const attach = new TerminalOnScreen(page.locator('[data-terminal="ada"][data-kind="attach"]'))
  await expect.poll(() => attach.text()).toContain('Claude Code')
  await expect(attach.element.locator('textarea')).toBeFocused()

  const report = mailTool('send_to_peer', { personality: 'owner', message: 'It is made.' })
  await page.keyboard.type(sequence(bash('touch made'), report))
  await expect.poll(() => attach.text()).toMatch(/\[script:[\s\w-]+\]/)
  await page.keyboard.press('Enter')
  await allow(page, ada, 'made')
  await expect.poll(() => user.json(['mail'])).toMatchObject([{ from: 'ada', to: 'owner' }])
  // The history, the backups and the Desk each have a thread, whose file must be found.
  await expect.poll(() => user.json(['search', 'touch'])).not.toEqual([])
  await user.json(['backup', 'make'])
  await user.json(['desk', 'init'])
  return ada
}
