import type { Card, FilledSeat, SeatPage, TaskPage, Thread } from '#shared/desk/pages'
import { describeProblem, type JudgedAttempt } from '#shared/desk/records'
import { localTime } from '#shared/time/local-time'
import { table } from '../output'

const indented = (text: string): string => text.trim().replace(/^/gm, '    ')

/** Those with no text are left out. */
function sections(parts: Record<string, string>): string[] {
  return Object.entries(parts).flatMap(([title, text]) =>
    text.trim() ? `${title}:\n${indented(text)}` : [],
  )
}

export function cardsText(cards: Card[]): string {
  const rows = cards.map(({ ref, state, ready, waitsFor, assignee, proven, criteria, title }) => [
    ref,
    ready ? 'todo, ready' : state,
    assignee ?? '-',
    `${proven}/${criteria}`,
    waitsFor.length > 0 ? `${title} (waits for ${waitsFor.join(', ')})` : title,
  ])
  return table(['TASK', 'STATE', 'ASSIGNEE', 'PROVEN', ''], rows)
}

export function seatLine({ address, worktree, retired }: FilledSeat): string {
  return retired ? `${address} is retired.` : `${address} is in ${worktree}.`
}

export function attemptText(attempt: JudgedAttempt): string {
  const { number, outcome, commit, reviewer, receipt, reasons, gates, findings } = attempt
  const by = reviewer ? `, by ${reviewer}, with a receipt that is ${receipt}` : ''
  const found = findings.map(
    ({ criterion, expected, observed, evidence }) =>
      `${criterion}\n  expected: ${expected}\n  observed: ${observed}\n  evidence: ${evidence}`,
  )
  const details = [reasons, ...(outcome === 'RED' ? [gates.at(-1)?.output ?? ''] : found)]
  return `Review ${number} at ${commit.slice(0, 7)}: ${outcome}${by}\n${indented(details.join('\n'))}`
}

export function taskText(task: TaskPage): string {
  const { ref, title, state, assignee, coordinator, waitsFor, doneWhen, reviews, threads } = task
  const criteria = doneWhen.map(
    ({ criterion, proof }, index) =>
      `${index + 1}. ${criterion}\n${indented(proof ? `Proof: ${proof}` : 'No proof yet.')}`,
  )
  return [
    `${ref}: ${title}\n${state}; assignee ${assignee ?? 'none'}, coordinator ${coordinator}`,
    ...sections({
      Reason: task.reason,
      'Waits for': waitsFor.join(', '),
      Brief: task.brief,
      Plan: task.plan,
      'Done when': criteria.join('\n'),
      Threads: threads.map(({ id, subject }) => `${id}  ${subject}`).join('\n'),
    }),
    ...reviews.map(attemptText),
    ...(task.reviewing ? ['A final review is under way.'] : []),
  ].join('\n\n')
}

export function threadText({ id, posts }: Thread): string {
  const texts = posts.map((post) => {
    const receipts = post.receipts.map(
      ({ to, status, resultDue }) => `${to}: ${status}${resultDue ? ', result due' : ''}`,
    )
    const head = [post.id, post.from, localTime(post.at), ...receipts].join('  ')
    return `${head}\n${indented(post.body)}`
  })
  return [`Thread ${id}: ${posts[0]?.subject}`, ...texts].join('\n\n')
}

export function seatText(seat: SeatPage): string {
  const { purpose, checkpoint, tasks, coordinates, threads } = seat
  return [
    seatLine(seat),
    ...sections({
      Problems: seat.problems.map(describeProblem).join('\n'),
      Purpose: purpose,
      Checkpoint: checkpoint,
      Coordinates: coordinates.length > 0 ? cardsText(coordinates) : '',
    }),
    ...tasks.map(taskText),
    ...threads.map(threadText),
  ].join('\n\n')
}
