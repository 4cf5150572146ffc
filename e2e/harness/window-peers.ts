import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { CommandName, Params, Result } from '#shared/protocol/commands'
import { connectAsOwner } from '../world/engine'
import type { Sandbox } from './sandbox'
import { expect } from './test'
import type { AppWindow } from './window'
import type { TerminalOnScreen } from './window-terminal'

/** Runs a `muster` command that must succeed, and gives what it printed. */
export async function muster(sandbox: Sandbox, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await sandbox.muster(args)
  expect(code, `muster ${args.join(' ')}: ${stderr}`).toBe(0)
  return stdout
}

/** A window's engine starts beside its page, so a test may find none at first. */
export async function untilEngineAnswers(sandbox: Sandbox): Promise<void> {
  await expect(() => callEngine(sandbox, 'engine.info', {})).toPass({ intervals: [50] })
}

/** Starts a `command` peer that runs a bash script in a folder, by default the home. */
export async function startScript(
  sandbox: Sandbox,
  name: string,
  script: string,
  cwd = sandbox.home,
): Promise<void> {
  await untilEngineAnswers(sandbox)
  const args = ['bash', '--noprofile', '--norc', '-c', script]
  const { id } = await callEngine(sandbox, 'peer.add', { name, runtime: 'command', cwd, args })
  await callEngine(sandbox, 'peer.start', { peer: id })
}

export const SHELL = "PS1='ready> ' exec bash --noprofile --norc"

/**
 * Starts a peer that prints `setUp` (in printf's notation) and then records its input unchanged.
 * Gives a function that reads the record.
 */
export async function startRecorder(
  sandbox: Sandbox,
  name: string,
  setUp = '',
): Promise<() => string> {
  const record = join(sandbox.home, `${name}.input`)
  await startScript(
    sandbox,
    name,
    `stty raw -echo; printf '${setUp}recording'; cat > ${name}.input`,
  )
  return () => (existsSync(record) ? readFileSync(record, 'utf8') : '')
}

export async function startClaude(
  sandbox: Sandbox,
  name: string,
  ...flags: string[]
): Promise<void> {
  await untilEngineAnswers(sandbox)
  // Not seeded in Claude's config, which the window's login check may be rewriting just now.
  await muster(
    sandbox,
    'add',
    name,
    '--runtime',
    'claude',
    '--cwd',
    sandbox.repo(name),
    '--trust',
    ...flags,
  )
  await muster(sandbox, 'start', name)
}

/** Waits for a text in a peer's tile, and clicks the tile so that it has the keyboard. */
export async function enter(
  window: AppWindow,
  name: string,
  text: string,
): Promise<TerminalOnScreen> {
  const terminal = window.terminal(name, 'tile')
  await expect.poll(() => terminal.text()).toContain(text)
  await terminal.element.click()
  await expect(terminal.element.locator('textarea')).toBeFocused()
  return terminal
}

/** The same, and then zooms to the full view and waits until the pane has that view's size. */
export async function zoomInto(
  window: AppWindow,
  name: string,
  text: string,
): Promise<TerminalOnScreen> {
  const tileSize = await (await enter(window, name, text)).size()
  await window.press('zoom')
  const terminal = window.terminal(name, 'full')
  await expect.poll(() => terminal.text()).toContain(text)
  await expect.poll(() => terminal.size()).not.toBe(tileSize)
  await expect(terminal.element.locator('textarea')).toBeFocused()
  return terminal
}

/** One command on a connection of its own, which is quicker than starting the CLI. */
export async function callEngine<N extends CommandName>(
  sandbox: Sandbox,
  name: N,
  params: Params<N>,
): Promise<Result<N>> {
  const client = await connectAsOwner(sandbox.env)
  try {
    return await client.call(name, params)
  } finally {
    client.close()
  }
}
