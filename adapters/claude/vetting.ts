import type { Ask } from '#shared/approval'
import { patience } from '#shared/time/patience'
import type { PaneAccess } from '../contract'
import { type PermissionDialog, readPermissionDialog, showsCommand } from './permission-dialog'
import type { ToolCall } from './spool'

/** Who may answer a request, and why Claude asks. */
export type Vetting = Pick<Ask, 'handling' | 'expiresAt' | 'details'>

/** A dialog is drawn within a frame or two. One that is queued, or never shown, takes all this. */
const DIALOG_WAIT_MS = 2000
/** Each output costs a capture until then. */
const GIVE_UP_MS = 30_000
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

/**
 * Tells of the command's dialog once the pane shows it. If that takes a while it tells null first,
 * so that the owner is not kept waiting, and the dialog may still follow.
 */
export function followDialog(
  pane: PaneAccess,
  command: string,
  tell: (dialog: PermissionDialog | null) => void,
): () => void {
  let following = true
  const stop = (): void => {
    following = false
    stopListening()
    for (const cancel of waits) cancel()
  }
  const look = async (): Promise<void> => {
    const dialog = readPermissionDialog(await pane.screen().catch(() => ''))
    if (!following || !dialog || !showsCommand(dialog, command)) return
    stop()
    tell(dialog)
  }
  const stopListening = pane.onOutput(look)
  const waits = [patience(DIALOG_WAIT_MS, () => tell(null)), patience(GIVE_UP_MS, stop)]
  void look()
  return stop
}
