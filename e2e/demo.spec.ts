import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../scripts/setup/project.mjs'
import { windowOf } from './harness/devtools'
import type { Running, Sandbox } from './harness/sandbox'
import { IN_LONG_RUN } from './harness/size'
import { expect, test } from './harness/window'
import { FleetPage } from './pages/fleet-page'
import { isAlive, listProcesses } from './world/processes'
import { Scratch } from './world/scratch'

type Card = { id: string; peer: string; kind: string; content: string }

const SUPERVISOR = join(ROOT, 'dist', 'demo.js')

/** A running demo, reached as a user would from another terminal. */
function demoIn(sandbox: Sandbox, root: string) {
  const scratch = new Scratch(root)
  const env = { MUSTER_HOME: scratch.musterHome }
  const cards = () => sandbox.json<Card[]>(['approvals'], { env })
  return {
    scratch,
    muster: (args: string[], input?: string) => sandbox.muster(args, { env, input }),
    screen: async (peer: string) =>
      (await sandbox.muster(['screen', peer], { env })).stdout.replace(/\s+/g, ' '),
    async card(kind: string): Promise<Card> {
      await expect.poll(cards).toContainEqual(expect.objectContaining({ kind }))
      return (await cards()).filter((card) => card.kind === kind)[0]
    },
    windowPid: () => Number(readFileSync(join(scratch.musterHome, 'run', 'engine.pid'), 'utf8')),
    /** Notes what runs now, and gives a check that all of it has gone, with the folder. */
    watchForEnd() {
      const pids = scratch.processes().map(({ pid }) => pid)
      expect(pids.length).toBeGreaterThan(10)
      return async () => {
        await expect.poll(() => existsSync(root)).toBe(false)
        expect(pids.filter(isAlive)).toEqual([])
      }
    },
  }
}

async function ready(sandbox: Sandbox, { output, child }: Running) {
  const settled = (): boolean => child.exitCode !== null || /^ready$/m.test(output.stdout)
  // A whole fleet starts in this one wait.
  await expect.poll(settled, { timeout: 120_000 }).toBe(true)
  expect(output.stderr).toBe('')
  return demoIn(sandbox, output.stdout.match(/^Making .* in (\/.*)$/m)?.[1] ?? '')
}

test(
  'npm run demo plays to real approvals, and leaves nothing behind',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const running = sandbox.spawn(
      'node',
      [join(ROOT, 'scripts', 'demo.mjs'), '--remote-debugging-port=0'],
      { env: { OWNERS_SECRET: 'private' } },
    )
    const demo = await ready(sandbox, running)
    const page = await windowOf(demo.scratch.musterHome)
    await expect(page.getByText('Demo', { exact: true })).toBeVisible()
    await expect(page.getByTestId('tile')).toHaveCount(6)

    await test.step('every runtime plays its part', async () => {
      const { stdout } = await demo.muster(['ls', '--json'])
      expect(new Set(JSON.parse(stdout).map(({ runtime }) => runtime))).toEqual(
        new Set(['claude', 'codex', 'opencode', 'command']),
      )
      await expect.poll(() => demo.screen('reviewer')).toContain('I found four problems')
      await expect.poll(() => demo.screen('docs')).toContain('silent on refunds')
    })

    await test.step('the agents write to each other and to the owner', async () => {
      const tab = page.getByRole('tab', { name: 'Mail' })
      await expect(tab).toHaveText('Mail 1')
      await tab.click()
      await page.getByRole('option', { name: 'docs and reviewer' }).click()
      await expect(page.getByTestId('message')).toContainText([
        /promise anything about refunds.*delivered.*answered/,
        /Result of.*free to change/,
      ])
      await page.getByRole('option', { name: 'docs and you' }).click()
      await expect(page.getByTestId('message').last()).toContainText('It does not mention refunds')
    })

    await test.step('a denied command does not run, and the agent hears why', async () => {
      const { id, content } = await demo.card('command')
      expect(content).toBe('node scripts/migrate.js')
      await demo.muster(['deny', id, '--reason', 'Not on a Friday'])
      await expect.poll(() => demo.screen('api')).toMatch(/I will stop here.*Not on a Friday/)
      expect(existsSync(join(demo.scratch.home, 'shop-gift-notes/db/applied.json'))).toBe(false)
    })

    await test.step('an allowed edit fixes the failing test', async () => {
      await expect.poll(() => demo.screen('tests')).toContain('✗ a total is whole cents')
      await demo.muster(['allow', (await demo.card('edit')).id])
      await expect.poll(() => demo.screen('tests')).toContain('✓ a total is whole cents')
      await demo.muster(['allow', (await demo.card('command')).id])
      // The mail from docs has waited for this turn to end.
      await expect.poll(() => demo.screen('web')).toContain('there is nothing to add')
    })

    await test.step("the visitor's own prompt is told that replies are scripted", async () => {
      await demo.muster(['send', 'docs'], 'Write me a poem.')
      await expect.poll(() => demo.screen('docs')).toContain('my replies are scripted')
    })

    const inherited = demo.scratch.processes().flatMap(({ environment }) => environment)
    expect(inherited).toContain(`HOME=${demo.scratch.home}`)
    expect(inherited).not.toContain('OWNERS_SECRET=private')
    expect(sandbox.model.requests).toEqual([])

    const ended = demo.watchForEnd()
    await page.close()
    expect(await running.ended).toMatchObject({ code: 0, stderr: '' })
    await ended()
  },
)

test(
  'the empty window starts the demo, which outlives it',
  IN_LONG_RUN,
  async ({ sandbox, open }) => {
    const window = await open()
    await window.page.getByRole('button', { name: 'Try the demo' }).click()
    const homeOfDemo = () => {
      const ours = sandbox.pids()
      return listProcesses()
        .filter(({ pid }) => ours.includes(pid))
        .flatMap(({ environment }) => environment)
        .map((variable) => variable.match(/^MUSTER_HOME=(.*muster-demo-.*)\/muster$/)?.[1])
        .find(Boolean)
    }
    await expect.poll(homeOfDemo).toBeDefined()
    const demo = demoIn(sandbox, homeOfDemo() ?? '')
    await expect.poll(async () => (await demo.muster(['ls'])).code).toBe(0)
    await demo.card('command')
    await demo.card('edit')
    expect(await sandbox.json(['ls'])).toEqual([])

    const ended = demo.watchForEnd()
    await window.quit()
    expect(isAlive(demo.windowPid())).toBe(true)
    process.kill(demo.windowPid(), 'SIGTERM')
    await ended()
  },
)

test(
  'a demo sweeps up after a killed one, and cleans up on a signal',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const killed = sandbox.spawn('node', [SUPERVISOR])
    const firstEnded = (await ready(sandbox, killed)).watchForEnd()
    killed.child.kill('SIGKILL')
    await killed.ended

    const next = sandbox.spawn('node', [SUPERVISOR])
    const secondEnded = (await ready(sandbox, next)).watchForEnd()
    await firstEnded()
    next.child.stdout.destroy()
    next.child.kill('SIGINT')
    expect(await next.ended).toMatchObject({ code: 0, stderr: '' })
    await secondEnded()
  },
)

test('a demo that cannot start says why in one line', async ({ sandbox }) => {
  const path = sandbox.repo('path')
  symlinkSync(process.execPath, join(path, 'node'))
  const { code, stdout, stderr } = await sandbox.run('node', [SUPERVISOR], { env: { PATH: path } })
  expect(code).toBe(1)
  expect(stderr).toMatch(/^The demo needs tmux, git, curl, bash on PATH\.[^\n]*\n$/)
  expect(stdout).not.toContain('ready')
  expect(existsSync(stdout.match(/ in (\/.*)$/m)?.[1] ?? ROOT)).toBe(false)
})

test("from the palette, the demo looks for programs on the login shell's PATH", async ({
  sandbox,
  open,
}) => {
  const path = sandbox.repo('path')
  for (const name of ['node', 'tmux', 'git', 'bash'])
    symlinkSync(join(sandbox.root, 'bin', name), join(path, name))
  writeFileSync(join(sandbox.home, '.profile'), `export PATH=${path}\n`)
  const ui = new FleetPage(await open())
  await expect(ui.statusBar).toContainText('No peers')
  await ui.command('try the demo')
  await expect(ui.toasts).toContainText('The demo needs curl on PATH.')
  await expect(ui.toasts).not.toContainText('throwaway')
})
