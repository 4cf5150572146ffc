import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { addCommand } from './fleet'
import { openTerminal } from './terminal'

const SHELLS = {
  bash: { argv: ['bash', '--noprofile', '--norc'], before: 'true' },
  zsh: { argv: ['zsh', '-f'], before: 'autoload -U compinit; compinit -u -D' },
}

for (const [shell, { argv, before }] of Object.entries(SHELLS)) {
  test(`${shell} completes commands, options, peers and files`, async ({ sandbox }) => {
    symlinkSync(sandbox.cli, join(sandbox.root, 'bin', 'muster'))
    writeFileSync(join(sandbox.home, 'letter.txt'), '')
    await sandbox.serve()
    await addCommand(sandbox, 'archivist', 'cat')
    const terminal = await openTerminal(sandbox, argv)
    await terminal.enter(`${before}; eval "$(muster completion ${shell})"; echo loaded-$?`)
    await terminal.shows('loaded-0')
    await terminal.keys('-l', 'muster sen\tarc\t--bo\tlet\t')
    await terminal.shows('muster send archivist --body-file letter.txt')
  })
}

test('completion needs no engine, and leaves a program its own arguments', async ({ sandbox }) => {
  const offered = async (...words) => (await sandbox.muster(['complete', '--', ...words])).stdout
  expect(await offered('desk', 'sp')).toBe('spawn\n')
  expect(await offered('completion', '')).toBe('bash\nzsh\n')
  expect(await offered('start', '')).toBe('')
  expect(await offered('add', 'x', '--', '--r')).toBe('')
  expect(await sandbox.muster(['completion', 'csh'])).toMatchObject({ code: 2 })
})
