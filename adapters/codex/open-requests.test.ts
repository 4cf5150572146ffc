import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import type { PaneAnswer } from '../contract'
import { OpenRequests, VERDICT_WAIT_MS } from './open-requests'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const channel = { call: async () => null, respond: () => {} }
const command = (status: string) => ({ type: 'commandExecution', id: 'i', status }) as const

function asked(): { requests: OpenRequests; answers: PaneAnswer[] } {
  const answers: PaneAnswer[] = []
  const requests = new OpenRequests(
    (answer) => answers.push(answer),
    () => {},
  )
  const params = { threadId: 't', turnId: 'u', itemId: 'i', command: 'ls', cwd: '/srv' }
  requests.itemStarted(command('inProgress'))
  requests.add(
    { id: 7, method: 'item/commandExecution/requestApproval', params },
    { cwd: '/srv', subagent: null },
  )
  return { requests, answers }
}

test('the verdict in force is put down to the pane unless Muster gave that one', async () => {
  const verdict = fc.constantFrom('allow' as const, 'deny' as const)
  await fc.assert(
    fc.asyncProperty(fc.option(verdict), verdict, fc.boolean(), async (ours, inForce, slow) => {
      const { requests, answers } = asked()
      if (ours) await requests.answer(channel, '7', { verdict: ours })
      requests.resolved(7)
      expect(requests.cards()).toHaveLength(ours ? 0 : 1)
      if (slow) {
        vi.advanceTimersByTime(VERDICT_WAIT_MS)
        requests.turnEnded('u')
        expect([requests.cards(), answers]).toEqual([[], []])
      }
      requests.itemEnded(command(inForce === 'allow' ? 'failed' : 'declined'))
      const answer = { type: 'answered', key: '7', decision: { verdict: inForce } }
      expect(answers).toEqual(ours === inForce ? [] : [answer])
      expect(requests.cards()).toEqual([])
    }),
    { seed: 3, numRuns: 60 },
  )
})

test('output shows that a command was allowed, once', () => {
  const { requests, answers } = asked()
  requests.resolved(7)
  requests.running('i')
  expect(answers).toMatchObject([{ decision: { verdict: 'allow' } }])
  requests.itemEnded(command('completed'))
  expect(answers).toHaveLength(1)
})

test('an interrupt is no answer, although Codex calls the command declined', () => {
  const { requests, answers } = asked()
  requests.itemEnded(command('declined'))
  requests.turnEnded('u')
  requests.resolved(7)
  expect([requests.cards(), answers]).toEqual([[], []])
})
