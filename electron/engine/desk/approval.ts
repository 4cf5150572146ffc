import { join } from 'node:path'
import { sha256 } from '#adapters/sha256'
import type { Attempt, JudgedAttempt, Task } from '#shared/desk/records'
import { LEDGER_FILE, verifyLedger } from '../review/ledger'
import type { Office } from './office'
import { type Records, stems } from './records'
import { cleanCommit, worktreeOf } from './work'

export const criteriaDigest = ({ doneWhen }: Task): string =>
  sha256(JSON.stringify(doneWhen.map(({ criterion }) => criterion)))

export async function judge({ dir: desk }: Records, attempt: Attempt): Promise<JudgedAttempt> {
  const dir = join(desk, stems.attempt(attempt.task, attempt.number))
  if (attempt.reviewer === null) return { ...attempt, dir, receipt: null }
  const verification = await verifyLedger(join(dir, LEDGER_FILE)).catch(() => null)
  return { ...attempt, dir, receipt: verification?.verdict ?? 'FAILED' }
}

/** Why the latest final review does not let the task be done, or null if it does. */
export async function lackOfApproval(
  office: Office,
  records: Records,
  task: Task,
): Promise<string | null> {
  const { attempts, last } = records.attempts(task.ref)
  const latest = attempts.find(({ number }) => number === last)
  if (!latest)
    return last > 0 ? 'its latest final review cannot be read' : 'it has had no final review'
  if (latest.outcome !== 'APPROVE') return `its latest final review is ${latest.outcome}`
  if (latest.criteriaDigest !== criteriaDigest(task))
    return 'its criteria have changed since the approval'
  const commit = await cleanCommit(office, worktreeOf(records, task))
  if (commit !== latest.commit)
    return `the approval is of ${latest.commit.slice(0, 7)}, and the work is now at ${commit.slice(0, 7)}`
  const { receipt } = await judge(records, latest)
  return receipt === null || receipt === 'FAILED'
    ? "the approval's receipt does not check out"
    : null
}
