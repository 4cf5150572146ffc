import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('a peer starts in a new worktree, and its changes are commented on, committed and merged', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const script =
    'echo "Installing for $(basename "$PWD")"\nuntil [ -e "$HOME/go" ]; do sleep 0.1; done\n'
  const files = {
    '.muster/setup.sh': script,
    'total.ts': 'export function total(price: number) {\n  return price\n}\n',
  }
  const root = sandbox.repo('shop', { files })
  await ui.openNewPeer('Claude Code')
  await ui.fill({ Name: 'refunds', Folder: root })
  await ui.field('Trust this folder').check()
  await ui.field('Work in a new worktree').check()
  await expect(ui.dialog).toContainText('refunds, new from main')
  await expect(ui.field('Run the project’s set-up script')).not.toBeChecked()
  await ui.field('Run the project’s set-up script').check()
  await buttonIn(ui.dialog, 'Start peer').click()
  await expect(ui.dialog.getByRole('log')).toContainText('Installing for refunds')
  writeFileSync(join(sandbox.home, 'go'), '')
  await expect(ui.dialog).toBeHidden()

  const { cwd } = await backstage.peer('refunds')
  expect(cwd).toBe(`${root}.worktrees/refunds`)
  const changed =
    'export function total(price: number, refund: number) {\n  return price + refund\n}\n'
  writeFileSync(join(cwd, 'total.ts'), changed)
  writeFileSync(join(cwd, 'notes.md'), 'To do\n')
  writeFileSync(join(root, 'notes.md'), 'Mine\n')
  await backstage.start(await backstage.program('owner-shell', root))
  await ui.command('merge refunds')
  await expect(ui.zoom.getByRole('note')).toHaveText('owner-shell has also changed notes.md.')
  await buttonIn(ui.zoom, 'Comment on added line 2 of total.ts').click()
  await ui.page.keyboard.type('Subtract it.')
  await ui.zoom.getByRole('region', { name: 'Diff' }).focus()
  for (const key of ['ArrowDown', 'Enter']) await ui.page.keyboard.press(key)
  await ui.page.keyboard.type('Leave this out.')

  writeFileSync(join(cwd, 'notes.md'), 'Done\n')
  await ui.zoom.getByLabel('Commit message').fill('Refund')
  await buttonIn(ui.zoom, 'Commit all').click()
  await expect(ui.zoom.getByRole('alert')).toContainText('changed since you saw it')
  await expect(ui.zoom).toContainText('notes.md:1 has changed since. It was: To do')
  await buttonIn(ui.zoom, 'Send 2 comments').click()
  await expect
    .poll(() => sandbox.model.userTexts)
    .toEqual([
      expect.stringMatching(
        /notes.md:1\n> To do\nLeave this out.\n\ntotal.ts:2\n> return price \+ refund\nSubtract it./,
      ),
    ])

  await buttonIn(ui.zoom, 'Commit all').click()
  const merge = async () => {
    await buttonIn(ui.zoom, 'Merge…').click()
    await ui.submit('Merge')
  }
  await merge()
  await expect(ui.zoom.getByRole('alert')).toContainText(/Cannot move main.*notes.md/)
  await sandbox.run('rm', [join(root, 'notes.md')])
  await merge()
  await expect(ui.zoom).toContainText('Nothing has changed since main')
  expect(readFileSync(join(root, 'total.ts'), 'utf8')).toBe(changed)
})
