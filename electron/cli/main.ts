import { Command, CommanderError } from 'commander'
import { isRefusal, messageOf } from '#shared/refusal'
import { visibleText } from '#shared/visible-text'
import { VERSION } from '../engine/build'
import { addEngineCommands, openWindow } from './engines'

const EXIT = { refused: 1, usage: 2, noEngine: 3 }

/** Loading takes most of a command's time, so these load in turn until one has the command. */
const GROUPS = [
  async () => (await import('./peers')).addPeerCommands,
  async () => (await import('./peer-settings')).addSettingCommands,
  async () => (await import('./launch')).addLaunchCommand,
  async () => (await import('./panes')).addPaneCommands,
  async () => (await import('./mail')).addMailCommands,
  async () => (await import('./history')).addHistoryCommands,
  async () => (await import('./usage')).addUsageCommand,
  async () => (await import('./activity')).addActivityCommands,
  async () => (await import('./approvals')).addApprovalCommands,
  async () => (await import('./rules')).addRuleCommands,
  async () => (await import('./audit')).addAuditCommand,
  async () => (await import('./prompt')).addPromptCommands,
  async () => (await import('./library')).addLibraryCommands,
  async () => (await import('./presets')).addPresetCommands,
  async () => (await import('./desk/commands')).addDeskCommands,
  async () => (await import('./changes')).addChangeCommands,
  async () => (await import('./review')).addReviewCommands,
  async () => (await import('./receipts')).addReceiptCommands,
  async () => (await import('./hosts')).addHostCommands,
  async () => (await import('./workspaces')).addWorkspaceCommands,
  async () => (await import('./relay')).addRelayCommands,
  async () => (await import('./jobs')).addJobCommands,
  async () => (await import('./service/commands')).addServiceCommands,
  async () => (await import('./devices')).addDeviceCommands,
  async () => (await import('./schedules')).addScheduleCommands,
  async () => (await import('./transcribe')).addTranscribeCommand,
  async () => (await import('./shell/commands')).addShellCommands,
  async () => (await import('./import')).addImportCommands,
  async () => (await import('./backups')).addBackupCommands,
  async () => (await import('./doctor')).addDoctorCommand,
  async () => (await import('./completion')).addCompletionCommands,
]

const program = new Command('muster')
  .description('A console for a fleet of coding agents. With no command, opens the window.')
  .version(VERSION)
  .exitOverride()
  .addHelpText('after', '\nExit status: 0 done, 1 refused or failed, 2 usage, 3 no engine running.')

// A package's launcher sets it. It would turn any Electron app that a command starts into Node.
delete process.env.ELECTRON_RUN_AS_NODE
// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit())

async function main(): Promise<void> {
  const [, , name] = process.argv
  if (name === undefined) return openWindow()
  addEngineCommands(program)
  for (const load of GROUPS) {
    if (program.commands.some((command) => command.name() === name)) break
    const addCommands = await load()
    addCommands(program)
  }
  await program.parseAsync(process.argv, { from: 'node' })
}

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage
  } else {
    console.error(`muster: ${visibleText(messageOf(error).replace(/\s*\n\s*/g, ' '))}`)
    process.exitCode = isRefusal(error, 'no-engine') ? EXIT.noEngine : EXIT.refused
  }
})
