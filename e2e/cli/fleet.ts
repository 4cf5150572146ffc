import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '../harness/test'

export { isAlive } from '../world/processes'

/** One peer, driven as a script would: through the CLI. */
export class CliPeer {
  constructor(
    readonly sandbox,
    readonly name,
    readonly cwd,
    readonly id,
  ) {}

  run(verb, ...args) {
    return this.sandbox.muster([verb, this.name, ...args])
  }

  do(verb, ...args) {
    return this.sandbox.json([verb, this.name, ...args])
  }

  async row() {
    return (await this.sandbox.json(['ls'])).find((row) => row.name === this.name)
  }

  becomes(fields) {
    return expect.poll(() => this.row()).toMatchObject(fields)
  }

  async screen() {
    return (await this.do('screen')).text
  }

  shows(text) {
    return expect.poll(() => this.screen()).toMatch(text)
  }

  async send(body) {
    return (await this.sandbox.json(['send', this.name], { input: body })).id
  }

  async message(id) {
    return (await this.sandbox.json(['mail'])).find((message) => message.id === id)
  }

  /** Sends, and waits for the receipt. */
  async tell(body) {
    const id = await this.send(body)
    await expect.poll(() => this.message(id)).toMatchObject({ status: 'delivered' })
    return id
  }

  async requests() {
    return (await this.sandbox.json(['approvals'])).filter(({ peer }) => peer === this.name)
  }

  /** Its one pending request. */
  async request() {
    await expect.poll(() => this.requests()).toHaveLength(1)
    return (await this.requests())[0]
  }

  get launchDir() {
    return join(this.sandbox.musterHome, 'peers', this.id, 'launch')
  }

  get tmuxPid() {
    return Number(readFileSync(join(this.launchDir, 'tmux.pid'), 'utf8'))
  }

  /** Acts on its tmux server behind the engine's back, as an attached terminal does. */
  async tmux(...args) {
    const socket = join(this.sandbox.musterHome, 'run', `${this.id}.sock`)
    const { code, stdout, stderr } = await this.sandbox.run('tmux', ['-S', socket, ...args])
    expect(code, stderr).toBe(0)
    return stdout.trim()
  }

  /** Its screen from tmux, which needs no engine. */
  capture() {
    return this.tmux('capture-pane', '-p', '-t', '=peer:')
  }

  keys(...keys) {
    return this.tmux('send-keys', '-t', '=peer:', ...keys)
  }

  /**
   * In its first moment a dialog lets a digit through to the composer, which disarms it. So this
   * goes on until the command has made its file.
   */
  async answerYesInPane(made) {
    await expect(async () => {
      const armed = (await this.capture()).includes('❯ 1. Yes')
      if (!existsSync(this.file(made))) await this.keys(armed ? '1' : 'C-u')
      await expect.poll(() => existsSync(this.file(made)), { timeout: 1500 }).toBe(true)
    }).toPass()
  }

  file(name) {
    return join(this.cwd, name)
  }
}

export async function addPeer(sandbox, name, cwd, flags) {
  const { id } = await sandbox.json(['add', name, '--cwd', cwd, ...flags])
  return new CliPeer(sandbox, name, cwd, id)
}

export function addCommand(sandbox, name, script, flags = []) {
  return addPeer(sandbox, name, sandbox.home, [
    ...flags,
    '--runtime',
    'command',
    '--',
    'sh',
    '-c',
    script,
  ])
}

export function addClaude(sandbox, name, flags = [], repo = { trusted: true }) {
  return addPeer(sandbox, name, sandbox.repo(name, repo), ['--runtime', 'claude', ...flags])
}

/** It is on when this returns. */
export async function addRouter(sandbox, runtime, flags = [], options = {}) {
  const { id, cwd } = await sandbox.json(['add', runtime, '--runtime', runtime, ...flags], options)
  return new CliPeer(sandbox, runtime, cwd, id)
}

export async function started(adding) {
  const peer = await adding
  await peer.do('start')
  return peer
}

/** A refusal is exit 1 and one line on stderr. */
export function expectRefusal(outcome, words) {
  expect(outcome.stderr).toMatch(words)
  expect(outcome.stderr.trim().split('\n')).toHaveLength(1)
  expect(outcome.code).toBe(1)
}
