import { type Command, Option } from 'commander'
import type { Client } from '#shared/protocol/client'
import { plainOutput } from '#shared/visible-text'
import type { WorktreeOrder } from '#shared/worktree'

export interface SetupScriptOptions {
  acceptSetup?: string
  skipSetup?: boolean
}

export interface WorktreeOptions extends SetupScriptOptions {
  worktree?: string
  base?: string
}

export function withSetupScriptOptions(command: Command): Command {
  return command
    .option('--accept-setup <digest>', "accept the project's set-up script, as it is now")
    .addOption(new Option('--skip-setup', 'do not run that script').conflicts('acceptSetup'))
}

/** From here on, what the set-up script prints goes to standard error. */
export function setupScriptFrom(
  engine: Client,
  { acceptSetup, skipSetup }: SetupScriptOptions,
): WorktreeOrder['setup'] {
  engine.on('worktree.output', ({ text }) => process.stderr.write(plainOutput(text)))
  return skipSetup ? 'skip' : acceptSetup
}

export function withWorktreeOptions(command: Command): Command {
  command
    .option('--worktree <branch>', "work in a new worktree of the folder's repository")
    .option('--base <commit>', "begin that branch here, and not at the main checkout's")
  return withSetupScriptOptions(command).hook('preAction', (self) => {
    const { worktree, base, acceptSetup, skipSetup } = self.opts<WorktreeOptions>()
    if (worktree === undefined && (base ?? acceptSetup ?? skipSetup) !== undefined)
      self.error('error: --base, --accept-setup and --skip-setup go with --worktree')
  })
}

export async function worktreeFrom(
  engine: Client,
  options: WorktreeOptions,
): Promise<WorktreeOrder | undefined> {
  const { worktree: branch, base } = options
  if (branch === undefined) return undefined
  // An engine that is too old would put the peer in the folder itself. It refuses this call instead.
  await engine.call('worktree.list', {})
  return { branch, base, setup: setupScriptFrom(engine, options) }
}
