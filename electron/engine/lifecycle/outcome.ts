import type { Exit, PeerStatus } from '#shared/peer'
import { excerpt } from '#shared/visible-text'

export interface Ending {
  exit: Exit
  /** An agent that never became ready has failed, whatever its status. */
  cutShort: boolean
  screen: string
  /** The adapter's own account, where it has one. */
  explanation: string | null
}

/** What a peer becomes when its process ends by itself. */
export function statusAfterExit({ exit, cutShort, screen, explanation }: Ending): PeerStatus {
  if (exit.status === 0 && !cutShort) return { state: 'asleep' }
  if (exit.status === null && exit.signal === null) {
    return { state: 'failed', reason: 'Its tmux server or pane went away. Start it again.' }
  }
  const how = exit.signal ? `was ended by ${exit.signal}` : `exited with status ${exit.status}`
  const reason = `It ${how}${cutShort ? ' before it was ready' : ''}.`
  return { state: 'failed', reason: (cutShort && explanation) || withLastLines(reason, screen) }
}

export function withLastLines(reason: string, screen: string): string {
  const lines = screen.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line))
  return lines.length > 0
    ? `${reason} Last lines: ${excerpt(lines.slice(-3).join(' | '), 300)}`
    : reason
}
