import { join } from 'node:path'
import { expect } from '../harness/test'

let opened = 0

/** The user's own terminal: a tmux server of the test's, with one program in it. */
export async function openTerminal(sandbox, argv, { cwd = sandbox.home, env = {} } = {}) {
  const socket = join(sandbox.root, `terminal-${++opened}`)
  const tmux = async (...args) =>
    (await sandbox.run('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { cwd, env }))
      .stdout
  await tmux('new-session', '-d', '-x', '140', '-y', '60', '--', ...argv)
  const text = () => tmux('capture-pane', '-p', '-J', '-S', '-200')
  return {
    text,
    shows: (words) => expect.poll(text).toMatch(words),
    keys: (...keys) => tmux('send-keys', ...keys),
    enter: (line) => tmux('send-keys', '-l', '--', `${line}\r`),
  }
}
