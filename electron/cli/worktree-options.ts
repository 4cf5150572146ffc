import { type Command, Option } from 'commander'
import type { Client } from '#shared/protocol/client'
import { plainOutput } from '#shared/visible-text'
import type { WorktreeOrder } from '#shared/worktree'

export interface WorktreeOptions {
  worktree?: string
  base?: string
  acceptSetup?: string
  skipSetup?: boolean
}

export function withWorktreeOptions(command: Command): Command {
  return command
    .option('--worktree <branch>', "work in a new worktree of the folder's repository")
    .option('--base <commit>', "begin that branch here, and not at the main checkout's")
    .option('--accept-setup <digest>', "accept the project's set-up script, as it is now")
    .addOption(new Option('--skip-setup', 'do not run that script').conflicts('acceptSetup'))
    .hook('preAction', (self) => {
      const { worktree, base, acceptSetup, skipSetup } = self.opts<WorktreeOptions>()
      if (worktree === undefined && (base ?? acceptSetup ?? skipSetup) !== undefined)
        self.error('error: --base, --accept-setup and --skip-setup go with --worktree')
    })
}

/** From here on, what the set-up script prints goes to standard error. */
export async function worktreeFrom(
  engine: Client,
  { worktree: branch, base, acceptSetup, skipSetup }: WorktreeOptions,
): Promise<WorktreeOrder | undefined> {
  if (branch === undefined) return undefined
  // An engine that is too old would put the peer in the folder itself. It refuses this call instead.
  await engine.call('worktree.list', {})
  engine.on('worktree.output', ({ text }) => process.stderr.write(plainOutput(text)))
  return { branch, base, setup: skipSetup ? 'skip' : acceptSetup }
}
