import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { ServerEvent } from './api'
import { permissionAsk } from './asks'
import { PaneAnswers } from './pane-answers'

type Reply = 'once' | 'always' | 'reject'

function watching(...keys: string[]): PaneAnswers {
  const answers = new PaneAnswers()
  for (const id of keys) {
    const request = { id, sessionID: 's', permission: 'bash', patterns: [], metadata: {} }
    const ask = permissionAsk(request, null, { cwd: '/srv', subagent: null })
    answers.watch({ ...request, always: ['ls *'] }, ask)
  }
  return answers
}

const replied = (requestID: string, reply: Reply): ServerEvent => ({
  type: 'permission.replied',
  properties: { sessionID: 's', requestID, reply },
})

test("a reply is the pane's only if none of ours can have been taken", async () => {
  const attempts = fc.array(fc.constantFrom('taken', 'refused', 'broken'), { maxLength: 3 })
  const replies = fc.constantFrom<Reply>('once', 'always', 'reject')
  await fc.assert(
    fc.asyncProperty(attempts, replies, async (ours, reply) => {
      const answers = watching('a')
      for (const fate of ours) {
        const taken = fate === 'broken' ? Promise.reject(fate) : Promise.resolve(fate === 'taken')
        answers.replying('a', taken)
      }
      const fromPane = {
        type: 'answered',
        key: 'a',
        always: reply === 'always' ? 'bash ls *' : undefined,
        decision: { verdict: reply === 'reject' ? 'deny' : 'allow' },
      }
      const lost = ours.every((fate) => fate === 'refused')
      expect(await answers.take(replied('a', reply))).toEqual(lost ? fromPane : null)
    }),
    { seed: 5 },
  )
})

test('requests that a rejection takes with it have no answer, and later ones do', async () => {
  const answers = watching('a', 'b', 'c')
  expect(await answers.take(replied('a', 'reject'))).not.toBeNull()
  expect(await answers.take(replied('b', 'reject'))).toBeNull()
  await answers.take({ type: 'permission.asked', properties: { sessionID: 's' } })
  expect(await answers.take(replied('c', 'reject'))).not.toBeNull()
})
