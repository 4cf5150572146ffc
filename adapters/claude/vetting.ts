import type { Ask } from '#shared/approval'
import type { PaneAccess } from '../contract'
import { type PermissionDialog, readPermissionDialog, showsCommand } from './permission-dialog'
import type { ToolCall } from './spool'

/** Who may answer a request, and why Claude asks. */
export type Vetting = Pick<Ask, 'handling' | 'expiresAt' | 'details'>

/** A dialog is drawn within a frame or two. One that is queued, or never shown, takes all this. */
const DIALOG_WAIT_MS = 2000
const BREAKER = /^Dangerous rm(dir)? operation/
const INSISTS = /says to ask|to update rules|organi[sz]ation|policy|\bhook\b|Dangerous/i

/**
 * Claude suggests a rule of its own for an ordinary request, and none where a policy, an `ask`
 * rule or a safety check demands a person. What a yolo peer still asks is never ordinary.
 */
function looksOrdinary({ permission_suggestions: suggested, permission_mode }: ToolCall): boolean {
  return Boolean(suggested?.length) && permission_mode !== 'bypassPermissions'
}

/**
 * The command whose dialog must be read first, if any. A compound one gets suggestions for its
 * ordinary parts even when another part demands a person.
 */
export function commandToRead(call: ToolCall): string | null {
  const { command } = call.tool_input
  if (call.tool_name !== 'Bash' || typeof command !== 'string') return null
  return looksOrdinary(call) && !/[;&|\n]/.test(command) ? null : command
}

export function vet(call: ToolCall, dialog: PermissionDialog | null, now: number): Vetting {
  const { reasons = [], secondsLeft = null } = dialog ?? {}
  const unread = dialog === null && commandToRead(call) !== null
  const ordinary = looksOrdinary(call) && !unread && !reasons.some((text) => INSISTS.test(text))
  const breaker = reasons.length > 0 && reasons.every((text) => BREAKER.test(text))
  return {
    handling: ordinary ? 'usual' : breaker ? 'breaker' : 'owner-only',
    expiresAt: secondsLeft === null ? null : now + secondsLeft * 1000,
    details: reasons.filter((text) => !text.startsWith('/')).map((text) => `Claude: ${text}`),
  }
}

/** Null if the pane does not come to show it. */
export function awaitDialog(pane: PaneAccess, command: string): Promise<PermissionDialog | null> {
  return new Promise((resolve) => {
    const read = async (): Promise<PermissionDialog | null> => {
      const dialog = readPermissionDialog(await pane.screen().catch(() => ''))
      return dialog && showsCommand(dialog, command) ? dialog : null
    }
    const finish = (dialog: PermissionDialog | null): void => {
      stopListening()
      clearTimeout(timer)
      resolve(dialog)
    }
    const look = (): void => void read().then((dialog) => dialog && finish(dialog))
    const stopListening = pane.onOutput(look)
    const timer = setTimeout(() => void read().then(finish), DIALOG_WAIT_MS)
    look()
  })
}
