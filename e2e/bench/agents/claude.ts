import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { readComposer } from '#adapters/claude/composer'
import { plainRows } from '#adapters/screen'
import type { PaneSize } from '#shared/pane'
import type { Sandbox } from '../../harness/sandbox'
import { type Directive, say, sequence } from '../../model'
import { signal, untilEnded } from '../../world/processes'
import { now, WatchedPane } from './watched-pane'

/** Both sides name it, so that a change of default cannot part them. */
export const MODEL = 'opus'

/** The row above the composer while a turn runs, its hooks included. */
const SPINNER = /^[·✢*✳✶✻✽] \S+…/

export const showsPrompt = (screen: string): boolean => readComposer(screen).state === 'empty'

export const hasDraft = (screen: string): boolean => readComposer(screen).state === 'draft'

/** The pinned CLI in a tmux server of its own, with no hook, MCP server or status line. */
export function startBare(sandbox: Sandbox, cwd: string, size: PaneSize): WatchedPane {
  const claude = sandbox.env.MUSTER_CLAUDE_BIN
  if (!claude) throw new Error('The sandbox has no pinned Claude Code.')
  return new WatchedPane(sandbox, join(sandbox.root, `${randomUUID().slice(0, 8)}.sock`), [
    'new-session',
    '-c',
    cwd,
    '-x',
    String(size.cols),
    '-y',
    String(size.rows),
    '--',
    claude,
    '--model',
    MODEL,
    '--permission-mode',
    'manual',
  ])
}

/** Its server ends with it. */
export async function endBare(pid: number): Promise<void> {
  signal(pid, 'SIGTERM')
  await untilEnded(pid)
}

/** A prompt that waits in the composer. */
interface Turn {
  /** Presses Enter, and gives the time of that. */
  submit(): Promise<number>
  /** When the last reply was on the screen and the spinner had gone. */
  ended(): Promise<number>
}

/** Pastes a prompt that the model answers with these steps, and then with a last word. */
export async function prepareTurn(pane: WatchedPane, ...steps: Directive[]): Promise<Turn> {
  const lastWord = `finished-${randomUUID().slice(0, 8)}`
  await pane.paste(sequence(...steps, say(lastWord)))
  await pane.until(hasDraft)
  return {
    async submit() {
      const at = now()
      await pane.press('Enter')
      return at
    },
    ended: () =>
      pane.until(
        (screen) =>
          screen.includes(lastWord) && !plainRows(screen).some((row) => SPINNER.test(row)),
      ),
  }
}
