#!/usr/bin/env -S node --
// Without the `--` above, Node takes our `--env-file` for its own, even after the script's name.
import { Command, CommanderError } from 'commander'
import { messageOf, Refusal } from '#shared/refusal'
import { visibleText } from '#shared/visible-text'
import { VERSION } from '../engine/build'
import { addActivityCommands } from './activity'
import { addApprovalCommands } from './approvals'
import { addAuditCommand } from './audit'
import { addBackupCommands } from './backups'
import { addDoctorCommand } from './doctor'
import { addHistoryCommands } from './history'
import { addHostCommands, openWindow } from './hosts'
import { addImportCommands } from './import'
import { addLibraryCommands } from './library'
import { addMailCommands } from './mail'
import { addPaneCommands } from './panes'
import { addPeerCommands } from './peers'
import { addPromptCommands } from './prompt'
import { addRuleCommands } from './rules'
import { addUsageCommand } from './usage'

const EXIT = { refused: 1, usage: 2, noEngine: 3 }

const program = new Command('muster')
  .description('A console for a fleet of coding agents. With no command, opens the window.')
  .version(VERSION)
  .exitOverride()
  .addHelpText('after', '\nExit status: 0 done, 1 refused or failed, 2 usage, 3 no engine running.')

addHostCommands(program)
addDoctorCommand(program)
addPeerCommands(program)
addPaneCommands(program)
addMailCommands(program)
addHistoryCommands(program)
addUsageCommand(program)
addActivityCommands(program)
addApprovalCommands(program)
addRuleCommands(program)
addAuditCommand(program)
addPromptCommands(program)
addLibraryCommands(program)
addImportCommands(program)
addBackupCommands(program)

// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit())

try {
  if (process.argv.length === 2) await openWindow()
  else await program.parseAsync(process.argv, { from: 'node' })
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage
  } else {
    console.error(`muster: ${visibleText(messageOf(error).replace(/\s*\n\s*/g, ' '))}`)
    process.exitCode =
      error instanceof Refusal && error.code === 'no-engine' ? EXIT.noEngine : EXIT.refused
  }
}
