import type { Activity } from '#shared/peer'
import type { Status } from './status-file'

export interface Evidence {
  /** A permission request is open. */
  asking: boolean
  status: Status | null
  /** What the hooks last implied, which is blind to Escape. */
  hooked: Activity
  /** The API error that ended the last turn. */
  failure: string | null
}

export function deriveActivity(evidence: Evidence): { activity: Activity; detail: string | null } {
  if (evidence.asking) return { activity: 'needs-you', detail: null }
  const { status, failure } = evidence
  const activity = status ? (FROM_STATUS[status.status] ?? 'unknown') : evidence.hooked
  if (activity === 'needs-you') return { activity, detail: 'A dialog is open in its pane' }
  if (activity !== 'idle' || !failure) return { activity, detail: null }
  const detail = `Its last turn failed: ${failure.replaceAll('_', ' ')}`
  return { activity: failure === 'rate_limit' ? 'limited' : 'idle', detail }
}

/** The word for a permission mode in which Claude acts unasked, or null for one in which it asks. */
export function leniencyOf(mode: string): string | null {
  if (['default', 'manual', 'plan', 'dontAsk'].includes(mode)) return null
  return { bypassPermissions: 'yolo', acceptEdits: 'accepts edits' }[mode] ?? `${mode} mode`
}

const FROM_STATUS: Record<string, Activity> = {
  idle: 'idle',
  // At its prompt, with a command running in the background.
  shell: 'idle',
  busy: 'working',
  waiting: 'needs-you',
}
