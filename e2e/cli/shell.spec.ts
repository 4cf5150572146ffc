import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { expectRefusal } from './fleet'
import { openTerminal } from './terminal'

test('the block is written after a backup, taken out without a trace, and kept once edited', async ({
  sandbox,
}) => {
  const [rc, dotfile] = [join(sandbox.home, '.bashrc'), join(sandbox.home, 'dotfile')]
  const own = Buffer.from('alias caf\xe9=true\r\n', 'latin1')
  writeFileSync(dotfile, own)
  symlinkSync(dotfile, rc)
  const shell = async (...args) => (await sandbox.json(['shell', ...args]))[0]

  expect(await sandbox.json(['shell', 'status'])).toEqual([
    { shell: 'bash', file: rc, state: 'absent', changed: false, backup: null },
  ])
  expect(await shell('restore', '--dry-run')).toMatchObject({ state: 'absent', changed: true })
  expect(readFileSync(rc)).toEqual(own)
  const { backup, state } = await shell('restore')
  expect([state, readFileSync(backup), lstatSync(rc).isSymbolicLink()]).toEqual([
    'current',
    own,
    true,
  ])
  expect(await shell('restore')).toMatchObject({ changed: false, backup: null })
  expect(await shell('remove', '--dry-run')).toMatchObject({ state: 'current', changed: true })
  expect(await shell('remove')).toMatchObject({ state: 'absent' })
  expect(readFileSync(rc)).toEqual(own)

  await shell('restore')
  const edited = readFileSync(rc, 'latin1').replace('launch "$1"', 'launch "$1" --yes')
  writeFileSync(rc, edited, 'latin1')
  expect(await shell('status')).toMatchObject({ state: 'edited' })
  for (const verb of ['restore', 'remove'])
    expectRefusal(await sandbox.muster(['shell', verb]), /was edited, so it is kept/)
  expect(readFileSync(rc, 'latin1')).toBe(edited)
  expect(existsSync(join(sandbox.home, '.zshrc'))).toBe(false)
})

for (const [shell, argv] of [
  ['bash', ['bash', '--noprofile', '-i']],
  ['zsh', ['zsh', '-d', '-i']],
]) {
  test(`in ${shell}, only a bare interactive call goes through Muster`, async ({ sandbox }) => {
    // The engine runs the pinned agents. This terminal's own only say how they were called.
    const bin = join(sandbox.root, 'own-bin')
    mkdirSync(bin)
    for (const name of ['claude', 'codex'])
      writeFileSync(join(bin, name), `#!/bin/sh\necho "plain ${name} $# [$*]"; exit 7\n`, {
        mode: 0o755,
      })
    symlinkSync(sandbox.cli, join(bin, 'muster'))
    const env = { PATH: `${bin}:${sandbox.env.PATH}` }
    await sandbox.json(['shell', 'restore', '--shell', shell], { env })
    const terminal = await openTerminal(sandbox, argv, {
      cwd: sandbox.repo('shop', { trusted: true }),
      env,
    })
    let step = 0
    const run = async (line, words) => {
      await terminal.enter(`clear; ${line}; echo "step ${++step} ended $?"`)
      await terminal.shows(new RegExp(`${words}\\nstep ${step} ended 7`))
    }

    await run('claude', 'Running claude without Muster.\\nplain claude 0 \\[\\]')
    await sandbox.serve()
    await run(`codex exec 'a  b' ''`, 'plain codex 3 \\[exec a  b \\]')
    await run('claude </dev/null', 'plain claude 0 \\[\\]')
    expect(await sandbox.json(['ls'])).toEqual([])

    await terminal.enter('clear; claude; echo "left with $?"')
    await terminal.shows(/Preset +balanced.*Start shop\?/s)
    await terminal.enter('y')
    await terminal.shows(/manual mode on/)
    await terminal.keys('C-b', 'd')
    await terminal.shows(/left with 0/)
    expect(await sandbox.json(['ls'])).toMatchObject([
      { name: 'shop', runtime: 'claude', state: 'live' },
    ])

    rmSync(join(bin, 'muster'))
    await run('codex', 'plain codex 0 \\[\\]')
  })
}
