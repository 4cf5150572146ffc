import { z } from 'zod'
import { OWNER } from '../peer'
import type { Task, TaskState } from './records'

export const Move = z.enum(['start', 'submit', 'return', 'done', 'block', 'unblock'])
export type Move = z.infer<typeof Move>

type Standing = Pick<Task, 'state' | 'assignee' | 'coordinator' | 'doneWhen' | 'blockedFrom'>

export const MOVES: Record<Move, { from: TaskState[]; by: 'assignee' | 'coordinator' | 'either' }> =
  {
    start: { from: ['todo'], by: 'assignee' },
    submit: { from: ['in_progress'], by: 'assignee' },
    return: { from: ['review'], by: 'coordinator' },
    done: { from: ['review'], by: 'coordinator' },
    block: { from: ['todo', 'in_progress', 'review'], by: 'either' },
    unblock: { from: ['blocked'], by: 'either' },
  }

export const needsReason = (move: Move): boolean => move === 'return' || move === 'block'

export function coordinates(actor: string, { coordinator }: Pick<Task, 'coordinator'>): boolean {
  return actor === OWNER || actor === coordinator
}

export function stateAfter(move: Move, { blockedFrom }: Standing): TaskState {
  if (move === 'unblock')
    return blockedFrom && MOVES.block.from.includes(blockedFrom) ? blockedFrom : 'todo'
  const states = {
    start: 'in_progress',
    submit: 'review',
    return: 'in_progress',
    done: 'done',
    block: 'blocked',
  } as const
  return states[move]
}

/** Why this party cannot make this move, or null. A final review is checked apart, since it takes git. */
export function obstacleTo(
  move: Move,
  task: Standing,
  actor: string,
  waitsFor: string[],
): string | null {
  const { from, by } = MOVES[move]
  const { state, assignee, coordinator, doneWhen } = task
  if (!from.includes(state)) return `it is ${state}, and not ${from.join(' or ')}`
  const isAssignee = actor === assignee
  if (by === 'assignee' && !isAssignee) {
    const remedy = actor === OWNER ? `. To act for it, add --as ${assignee}` : ''
    return assignee ? `only its assignee, ${assignee}, may${remedy}` : 'it has no assignee'
  }
  if (by !== 'assignee' && !coordinates(actor, task) && !(by === 'either' && isAssignee))
    return `only ${by === 'either' ? 'its assignee, ' : ''}its coordinator, ${coordinator}, or the owner may`
  if (move === 'start' && waitsFor.length > 0) return `it waits for ${waitsFor.join(', ')}`
  if (move !== 'submit' && move !== 'done') return null
  if (doneWhen.length === 0) return 'it has no criteria to prove'
  const unproven = doneWhen.flatMap(({ proof }, index) => (proof.trim() ? [] : index + 1))
  return unproven.length > 0 ? `there is no proof for criterion ${unproven.join(', ')}` : null
}

/** Some cycle of dependencies that can be reached from these tasks, as a path back to its start. */
export function findCycle(
  starts: Iterable<string>,
  dependenciesOf: (ref: string) => string[],
): string[] | null {
  const cleared = new Set<string>()
  for (const start of starts) {
    // A chain can be longer than the call stack is deep.
    const path = [{ ref: start, left: [...dependenciesOf(start)] }]
    const onPath = new Set([start])
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.left.pop()
      if (next === undefined) {
        cleared.add(top.ref)
        onPath.delete(top.ref)
        path.pop()
      } else if (onPath.has(next)) {
        const refs = path.map(({ ref }) => ref)
        return [...refs.slice(refs.indexOf(next)), next]
      } else if (!cleared.has(next)) {
        path.push({ ref: next, left: [...dependenciesOf(next)] })
        onPath.add(next)
      }
    }
  }
  return null
}
