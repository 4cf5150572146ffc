import { existsSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { type Command, Option } from 'commander'
import { adapters } from '#adapters/registry'
import { Refusal } from '#shared/refusal'
import { findProgram } from '../../engine/environment/programs'
import { bytesOf, replaceFile } from '../../engine/files/replace'
import { causeOf } from '../../engine/files/text'
import { dataCommand, defaultCommand, type JsonOption, print } from '../output'
import { ownCommand } from '../runtimes'
import { blockFor, type Found, findBlock, withBlock } from './block'

const SHELLS = ['zsh', 'bash'] as const
type Shell = (typeof SHELLS)[number]

const MAX_RC_BYTES = 4 * 1024 * 1024
const WRAPPED = adapters.flatMap(({ binary, reviewer }) => (reviewer && binary ? binary.name : []))

interface ShellOptions extends JsonOption {
  shell?: Shell
  dryRun?: boolean
}

interface Outcome {
  shell: Shell
  file: string
  /** After the command. */
  state: Found['state']
  /** Whether the file was changed, or with `--dry-run` would be. */
  changed: boolean
  backup: string | null
}

const STATES: Record<Found['state'], string> = {
  absent: 'has no block',
  current: 'has the block',
  outdated: 'has an older block. Bring it up to date with: muster shell restore',
  edited: 'has a block that was edited, which Muster leaves alone',
}

function rcFile(shell: Shell): string {
  return shell === 'zsh'
    ? join(process.env.ZDOTDIR || homedir(), '.zshrc')
    : join(homedir(), '.bashrc')
}

/** Unless one is named: the login shell, and any that has an rc file. */
function shellsFor({ shell }: ShellOptions): Shell[] {
  const login = basename(process.env.SHELL ?? '')
  const found = SHELLS.filter((one) => one === login || existsSync(rcFile(one)))
  if (shell || found.length > 0) return shell ? [shell] : found
  throw new Refusal('not-found', 'You seem to use neither zsh nor bash. Name one with --shell.')
}

function wantedBlock(): string {
  const script = realpathSync(process.argv[1] ?? '')
  const onPath = findProgram('muster', process.env)
  // `npm exec` puts it on the PATH for one command only.
  const lasting = onPath && !onPath.includes('/node_modules/.bin/')
  return blockFor(WRAPPED, lasting ? ['muster'] : ownCommand(script))
}

function readRc(file: string): Buffer | null {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (stats && !stats.isFile()) throw new Error('it is not a regular file')
  if (stats && stats.size > MAX_RC_BYTES) throw new Error('it is over 4 MB')
  const bytes = bytesOf(file)
  if (bytes?.includes(0)) throw new Error('it is not text that a shell can read')
  return bytes
}

async function act(
  shell: Shell,
  verb: 'status' | 'restore' | 'remove',
  dryRun = false,
): Promise<Outcome> {
  const [file, block] = [rcFile(shell), wantedBlock()]
  try {
    const bytes = readRc(file)
    const rc = bytes?.toString('latin1') ?? ''
    const found = findBlock(rc, block)
    const outcome: Outcome = { shell, file, state: found.state, changed: false, backup: null }
    if (verb === 'status' || found.state === 'edited') return outcome
    const after = withBlock(rc, found, verb === 'restore' ? block : '')
    if (after === rc || dryRun) return { ...outcome, changed: after !== rc }
    const backup =
      bytes && `${file}.muster-backup-${new Date().toISOString().replace(/[:.]/g, '-')}`
    if (bytes && backup) writeFileSync(backup, bytes, { flag: 'wx', mode: 0o600, flush: true })
    if (!(await replaceFile(file, Buffer.from(after, 'latin1'), bytes)))
      throw new Error('it has just been changed by something else')
    return { ...outcome, state: findBlock(after, block).state, changed: true, backup }
  } catch (error) {
    throw new Refusal('failed', `Cannot use ${file}: ${causeOf(error)}.`)
  }
}

function describe({ file, state, changed, backup }: Outcome, verb: string, dryRun = false): string {
  if (!changed) return `${file} ${STATES[state]}.`
  if (dryRun && verb === 'remove') return `The block would be taken out of ${file}.`
  if (dryRun) return `${file} would get:\n\n${Buffer.from(wantedBlock(), 'latin1')}`
  const kept = backup ? ` What it was is in ${backup}.` : ''
  return `${file} now ${STATES[state]}, for shells that start from now on.${kept}`
}

export function addShellCommands(program: Command): void {
  const group = program
    .command('shell')
    .description(`have a bare ${WRAPPED.join(' or ')} in zsh or bash launch through Muster`)
  const commands = {
    status: defaultCommand(group, 'status', 'say whether each rc file has the block'),
    restore: dataCommand(
      group,
      'restore',
      'write the block, or bring it up to date, after a backup',
    ),
    remove: dataCommand(group, 'remove', 'take the block out, after a backup'),
  }
  for (const verb of ['status', 'restore', 'remove'] as const) {
    commands[verb]
      .addOption(new Option('--shell <shell>', 'only this one').choices(SHELLS))
      .addOption(new Option('--dry-run', 'write nothing').hideHelp(verb === 'status'))
      .action(async (options: ShellOptions) => {
        const outcomes: Outcome[] = []
        for (const shell of shellsFor(options))
          outcomes.push(await act(shell, verb, options.dryRun))
        print(
          options,
          outcomes,
          outcomes.map((one) => describe(one, verb, options.dryRun)).join('\n'),
        )
        const edited = outcomes.filter(({ state }) => state === 'edited').map(({ file }) => file)
        if (verb === 'status' || edited.length === 0) return
        throw new Refusal(
          'conflict',
          `The block in ${edited.join(' and ')} was edited, so it is kept. Delete it yourself first.`,
        )
      })
  }
}
