import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../scripts/setup/project.mjs'
import { windowOf } from './harness/devtools'
import { expect, type Sandbox, test } from './harness/test'

const INSTALLER = process.platform === 'darwin' ? 'brew' : 'apt-get'
const COMMAND = /(sudo apt-get satisfy|brew install) .*tmux/

/**
 * A bare clone on a machine with no tmux, for a user who is not root. Its PATH holds only
 * stand-ins that log their arguments, so nothing is ever installed.
 */
function bareMachine(owner: Sandbox) {
  const sandbox = owner.unprivileged()
  const clone = sandbox.repo('clone')
  for (const part of ['scripts', 'package.json', 'package-lock.json']) {
    cpSync(join(ROOT, part), join(clone, part), { recursive: true })
  }
  const bin = join(clone, 'stand-ins')
  const log = join(sandbox.home, 'ran')
  mkdirSync(bin)
  for (const name of [INSTALLER, 'sudo']) {
    writeFileSync(join(bin, name), `#!/bin/sh\necho ${name} "$@" >> '${log}'\n`, { mode: 0o755 })
  }
  const node = join(sandbox.root, 'bin', 'node')
  const start = [`PATH=${bin}`, node, join(clone, 'scripts', 'start.mjs')]
  return { sandbox, start, ran: () => (existsSync(log) ? readFileSync(log, 'utf8') : '') }
}

async function answerInTerminal(sandbox: Sandbox, start: string[], keys: string[]) {
  const tmux = (...args: string[]) => sandbox.run('tmux', ['-S', join(sandbox.root, 's'), ...args])
  const screen = async () => (await tmux('capture-pane', '-p', '-J', '-S', '-')).stdout
  const script = 'env "$@"; echo "exit status $?"; read -r _'
  await tmux('-f', '/dev/null', 'new-session', '-d', 'sh', '-c', script, 'sh', ...start)
  await expect.poll(screen).toContain('Run it now? [y/N]')
  const question = await screen()
  await tmux('send-keys', ...keys)
  await expect.poll(screen).toContain('exit status 1')
  return question
}

test('with no terminal, a missing package fails with the command to run', async ({ sandbox }) => {
  const machine = bareMachine(sandbox)
  const { code, stderr } = await machine.sandbox.run('env', machine.start)
  expect(code).toBe(1)
  expect(stderr).toContain('lacks tmux 3.2 or later')
  expect(stderr).toMatch(COMMAND)
  expect(machine.ran()).toBe('')
})

test('in a terminal, the command is shown and runs after a yes', async ({ sandbox }) => {
  const machine = bareMachine(sandbox)
  expect(await answerInTerminal(machine.sandbox, machine.start, ['y', 'Enter'])).toMatch(COMMAND)
  expect(machine.ran()).toMatch(COMMAND)
})

for (const key of ['Enter', 'C-d']) {
  test(`in a terminal, ${key} alone installs nothing`, async ({ sandbox }) => {
    const machine = bareMachine(sandbox)
    await answerInTerminal(machine.sandbox, machine.start, [key])
    expect(machine.ran()).toBe('')
  })
}

// macOS always has a display.
if (process.platform === 'linux') {
  test('npm start skips what is done, and with no display says what to do', async ({ sandbox }) => {
    const { code, stdout, stderr } = await sandbox.run('node', [join(ROOT, 'scripts/start.mjs')], {
      env: { DISPLAY: undefined },
    })
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' })
    expect(stderr).toMatch(/no display.*muster serve.*xvfb-run -a npm start/s)
  })
}

test('npm start opens the window, and ends when it closes', async ({ sandbox }) => {
  const args = [join(ROOT, 'scripts/start.mjs'), '--remote-debugging-port=0']
  // Editors that are built on Electron leave this set for their terminals.
  const { ended } = sandbox.spawn('node', args, { env: { ELECTRON_RUN_AS_NODE: '1' } })
  const page = await windowOf(sandbox.musterHome)
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeVisible()
  await page.close()
  expect(await ended).toMatchObject({ code: 0, stdout: 'muster: Opening the window\n' })
})
