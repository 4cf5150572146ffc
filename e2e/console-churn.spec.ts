import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Peer } from '#shared/peer'
import { resolveHome } from '../electron/engine/home'
import { sight } from './chaos/census'
import type { Outcome, Sandbox } from './harness/sandbox'
import { IN_LONG_RUN, LONG } from './harness/size'
import type { AppWindow } from './harness/window'
import { callEngine, untilEngineAnswers } from './harness/window-peers'
import { expect, test } from './pages/test'
import { connectAsOwner } from './world/engine'
import { findProcess, signal, untilEnded } from './world/processes'

const ROUNDS = LONG ? 100 : 3
const SOON = { intervals: [20] }

const SCRIPTS = {
  steady:
    'while :; do echo "tick $((count += 1))"; read -r -t 0.1 _ || [ $? -gt 128 ] || sleep 0.1; done',
  /** Ends when it is told to, with brackets on, so that a paste takes tmux's longest way. */
  doomed: 'printf "\\e[?2004hwaiting"; until [ -e doom ]; do sleep 0.02; done; rm doom; exit 0',
  /** Ends at any moment of the console's closing or opening. */
  brief: 'seq 3000; sleep 0.$((RANDOM % 7 + 3))',
}

/** Watches tmux servers from outside, where a crash can be told from an orderly end. */
class Servers {
  readonly #witnesses: Promise<Outcome>[] = []

  constructor(readonly sandbox: Sandbox) {}

  tmux({ id }: Peer, ...args: string[]): Promise<Outcome> {
    return this.sandbox.run('tmux', [
      '-N',
      '-S',
      resolveHome(this.sandbox.env).tmuxSocket(id),
      ...args,
    ])
  }

  /** A client that waits is let go by a server that shuts down, and complains of one that dies. */
  witness(peer: Peer): void {
    this.#witnesses.push(this.tmux(peer, 'wait-for', '-S', 'witnessed', ';', 'wait-for', 'never'))
  }

  async crashes(): Promise<Outcome[]> {
    return (await Promise.all(this.#witnesses)).filter(({ stderr }) =>
      /unexpected|lost/.test(stderr),
    )
  }

  /** The clients of any server that do not belong to this engine. */
  strayClients(engine: number | null): string[] {
    const isBelow = (pid = 0): boolean =>
      pid > 1 && (pid === engine || isBelow(findProcess(pid)?.parent))
    return sight(this.sandbox)
      .filter(({ pid, command }) => / -C /.test(command) && !isBelow(pid))
      .map(({ command }) => command)
  }
}

/** The engine finds the keys, the paste and the pane's end all at once, and in that order. */
async function typeIntoDeadPane(servers: Servers, peer: Peer, engine: number): Promise<void> {
  const { sandbox } = servers
  const client = await connectAsOwner(sandbox.env)
  signal(engine, 'SIGSTOP')
  client.type(peer.id, Buffer.from('keys\r'))
  const pasted = client.call('pane.paste', { peer: peer.id, text: 'a paste\n'.repeat(50) })
  writeFileSync(join(sandbox.home, 'doom'), '')
  await expect
    .poll(async () => (await servers.tmux(peer, 'display', '-p', '#{pane_dead}')).stdout, SOON)
    .toBe('1\n')
  signal(engine, 'SIGCONT')
  // To refuse it is as right as to drop it.
  await pasted.catch(() => null)
  client.close()
}

async function typeIntoTile(window: AppWindow, name: string): Promise<void> {
  await window.terminal(name, 'tile').element.locator('textarea').focus()
  await window.setClipboard('pasted\nlines')
  await window.page.keyboard.type('ab')
  await window.press('paste')
}

test(
  `the console opens and closes ${ROUNDS} times while peers start and exit`,
  IN_LONG_RUN,
  async ({ open, sandbox, backstage }) => {
    // What catches a hang must grow with the rounds, each of which starts Electron.
    test.setTimeout(test.info().timeout + ROUNDS * 30_000)
    const servers = new Servers(sandbox)
    const add = (name: string, script: string): Promise<Peer> =>
      backstage.add({
        name,
        runtime: 'command',
        cwd: sandbox.home,
        args: ['bash', '--norc', '-c', script],
      })
    let window = await open()
    await untilEngineAnswers(sandbox)
    const steady = await add('steady', SCRIPTS.steady)
    const doomed = await add('doomed', SCRIPTS.doomed)
    const brief = await add('brief', SCRIPTS.brief)
    const late = await add('late', SCRIPTS.brief)
    const { status } = await backstage.start(steady)
    servers.witness(steady)
    let quota = Number.POSITIVE_INFINITY

    for (let round = 0; round < ROUNDS; round++) {
      if (round > 0) window = await open()
      await untilEngineAnswers(sandbox)
      const engine = await callEngine(sandbox, 'engine.info', {})
      await backstage.start(doomed)
      servers.witness(doomed)
      await servers.tmux(doomed, 'wait-for', 'witnessed')
      await expect.poll(() => window.paneText('steady'), SOON).toContain('tick')
      await expect.poll(() => window.paneText('doomed'), SOON).toContain('waiting')
      await expect.poll(() => servers.strayClients(engine.pid), SOON).toEqual([])
      const clients = async (): Promise<number> =>
        (await servers.tmux(steady, 'list-clients')).stdout.split('\n').filter(Boolean).length
      if (round === 0) quota = await clients()
      await expect.poll(clients, SOON).toBeLessThanOrEqual(quota)

      await typeIntoDeadPane(servers, doomed, engine.pid)
      await typeIntoTile(window, 'doomed')
      // One from the last round may be ending just now, and a start may outlast its engine.
      await backstage.start(brief).then(
        () => servers.witness(brief),
        () => null,
      )
      const starting = backstage.start(late).catch(() => null)

      // A quit leaves a background engine, of which the next window is a client.
      if (engine.host === 'window') await (round % 3 === 0 ? window.kill() : window.quit())
      else {
        await (round % 2 === 0 ? window.kill() : window.quit())
        signal(engine.pid, round % 4 < 2 ? 'SIGKILL' : 'SIGTERM')
        await untilEnded(engine.pid)
      }
      await starting
    }

    const last = await open()
    await untilEngineAnswers(sandbox)
    expect((await backstage.peer('steady'))?.status).toMatchObject(status)
    for (const { id } of [steady, doomed, brief, late])
      await callEngine(sandbox, 'peer.stop', { peer: id })
    expect(await servers.crashes()).toEqual([])
    await last.quit()
    await expect.poll(() => sight(sandbox).map(({ command }) => command)).toEqual([])
  },
)

test('the witness of a tmux server tells a crash', async ({ sandbox, backstage }) => {
  const servers = new Servers(sandbox)
  await sandbox.serve()
  const peer = await backstage.start(await backstage.program('peer'))
  const pid = Number((await servers.tmux(peer, 'display', '-p', '#{pid}')).stdout)
  servers.witness(peer)
  await servers.tmux(peer, 'wait-for', 'witnessed')
  signal(pid, 'SIGKILL')
  expect(await servers.crashes()).toHaveLength(1)
})
