import type { Row } from './salvage'

export interface Table {
  /** The columns that tell that two rows are of the same thing. An index begins with them. */
  identity: string[]
  /** The column that orders the rows, and is numbered anew. */
  serial?: string
  json?: string[]
  /** Whether a row from a later source takes the place of an earlier one. A lost log can make it the staler. */
  supersedes(later: Row, earlier: Row): boolean
}

const always = (): boolean => true
const never = (): boolean => false

/** How a restore treats each table of `muster.db`. A new table belongs here or in one of the lists below. */
export const RESTORED: Record<string, Table> = {
  peers: { identity: ['id'], json: ['record'], supersedes: always },
  rules: { identity: ['id'], serial: 'position', json: ['rule'], supersedes: always },
  guests: { identity: ['id'], supersedes: always },
  approvals: {
    identity: ['id'],
    serial: 'position',
    json: ['ask', 'risks', 'outcome'],
    supersedes: (_, earlier) => earlier.outcome === null,
  },
  letters: { identity: ['batch'], supersedes: never },
  messages: {
    identity: ['id'],
    serial: 'position',
    json: ['attachments', 'doubt'],
    supersedes: (later, earlier) =>
      earlier.status !== 'delivered' ||
      (later.status === 'delivered' && later.answered_by !== earlier.answered_by),
  },
  prompt_versions: { identity: ['path', 'at', 'origin'], serial: 'id', supersedes: never },
  prompt_drafts: { identity: ['path'], supersedes: always },
  activity: { identity: ['at', 'event', 'summary'], serial: 'id', supersedes: never },
}

/** Only what is there now is kept: a hold is on mail that a restore does not send. */
export const PRESENT_ONLY = ['rallies']

/** Worked out again from the rest. */
export const DERIVED: Record<string, string> = {
  routes: `INSERT INTO routes (sender, recipient, sent, latest)
           SELECT sender, recipient, count(*), max(position) FROM messages GROUP BY 1, 2`,
}
