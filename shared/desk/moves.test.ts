import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findCycle, Move, obstacleTo, stateAfter } from './moves'

const [DRIVER, LEAD, OTHER] = ['driver@a', 'lead@a', 'other@a']
const step = fc.record({
  move: fc.constantFrom(...Move.options),
  actor: fc.constantFrom(DRIVER, DRIVER, LEAD, OTHER, 'owner'),
  proof: fc.constantFrom('seen', 'seen', ' '),
  waitsFor: fc.constantFrom([], [], ['a/b']),
})

test('whatever is tried, a task is done only after its assignee began and proved it, and by another', () => {
  let completed = 0
  fc.assert(
    fc.property(fc.array(step, { minLength: 60, maxLength: 120 }), (steps) => {
      let task = { state: 'todo', assignee: DRIVER, coordinator: LEAD, blockedFrom: null }
      const made = []
      for (const one of steps) {
        const now = { ...task, doneWhen: [{ criterion: 'x', proof: one.proof }] }
        if (obstacleTo(one.move, now, one.actor, one.waitsFor) !== null) continue
        task = { ...task, state: stateAfter(one.move, now), blockedFrom: task.state }
        made.push(one)
      }
      expect(
        made
          .map(({ move }) => `${move} `)
          .join('')
          .replace(/(?<!un)block (unblock |$)/g, ''),
      ).toMatch(/^(start (submit return )*(submit (done )?)?)?$/)
      for (const { move, actor, proof, waitsFor } of made) {
        expect(actor).not.toBe(OTHER)
        if (move === 'start') expect([actor, waitsFor]).toEqual([DRIVER, []])
        if (move === 'submit') expect([actor, proof]).toEqual([DRIVER, 'seen'])
        if (move === 'done' || move === 'return') expect(actor).not.toBe(DRIVER)
      }
      if (task.state === 'done') completed++
    }),
    { seed: 8 },
  )
  expect(completed).toBeGreaterThan(5)
})

test('a cycle is found exactly where a task can reach itself, and follows real dependencies', () => {
  const names = [...'abcdef']
  const graphs = fc.array(fc.subarray(names, { maxLength: 2 }), { minLength: 6, maxLength: 6 })
  fc.assert(
    fc.property(graphs, (graph) => {
      const after = (name) => graph[names.indexOf(name)]
      // A path of as many steps as there are tasks must repeat one.
      const endless = names.reduce((front) => [...new Set(front.flatMap(after))], names).length > 0
      const cycle = findCycle(names, after)
      expect(cycle !== null).toBe(endless)
      for (const [index, name] of (cycle ?? []).slice(1).entries())
        expect(after(cycle[index])).toContain(name)
      expect(cycle?.[0]).toBe(cycle?.at(-1))
    }),
    { seed: 8, numRuns: 500 },
  )
})
