import type { Command } from 'commander'
import { Refusal } from '#shared/refusal'
import { runInForeground } from './child'
import { withPeer } from './connection'
import { dataCommand, type JsonOption } from './output'

export function addPaneCommands(program: Command): void {
  dataCommand(program, 'screen <name>', "print a peer's pane as text").action(
    async (name: string, { json }: JsonOption) => {
      const text = await withPeer(name, (engine, { id }) =>
        engine.call('pane.screen', { peer: id }),
      )
      // A capture holds no control characters, and its emoji and spaces should print as they are.
      console.log(json ? JSON.stringify({ name, text }, null, 2) : text.trimEnd())
    },
  )

  program
    .command('attach <name>')
    .description("attach this terminal to a peer's pane; Ctrl+B, then D, leaves")
    .action(attach)
}

export async function attach(name: string): Promise<void> {
  const { argv } = await withPeer(name, (engine, { id }) =>
    engine.call('pane.terminal', { peer: id, kind: 'attach' }),
  )
  if (!process.stdin.isTTY) {
    throw new Refusal(
      'invalid',
      `attach needs a terminal. To read the pane, run: muster screen ${name}`,
    )
  }
  // tmux refuses to nest while it sees these. The user's own server is never spoken to.
  const { TMUX: _server, TMUX_PANE: _pane, ...env } = process.env
  await runInForeground(argv, env)
}
