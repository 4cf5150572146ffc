import { expect, test } from 'vitest'
import { activityOf, type Evidence, leniencyOf } from './standing'

const failed = (codexErrorInfo: string): Evidence['latestTurn'] => ({
  id: 'u',
  status: 'failed',
  items: [],
  error: { message: 'No luck', codexErrorInfo },
})

const limit = { cause: 'rate-limit', text: 'No luck', resetsAt: null }

test.each([
  ['active', {}, 'working', null],
  ['idle', { requests: 1, cards: 1 }, 'needs-you', null],
  ['active', { requests: 1 }, 'needs-you', 'It asks something in its pane.'],
  ['idle', { latestTurn: { id: 'u', status: 'inProgress', items: [] } }, 'working', null],
  ['systemError', { limit }, 'limited', 'Rate limited: No luck'],
  ['active', { limit }, 'limited', 'Rate limited: No luck'],
  ['systemError', { latestTurn: failed('badRequest') }, 'idle', 'No luck'],
  ['notLoaded', {}, 'unknown', expect.stringContaining('notLoaded')],
])('a thread that is %s, with %j, is %s', (type, rest, activity, detail) => {
  const evidence = {
    status: { type },
    latestTurn: null,
    limit: null,
    requests: 0,
    cards: 0,
    ...rest,
  }
  expect(activityOf(evidence)).toEqual({ activity, detail })
})

test.each([
  ['on-request', 'user', 'workspaceWrite', null],
  ['on-request', 'auto_review', 'workspaceWrite', 'auto-review'],
  ['on-request', 'user', 'dangerFullAccess', 'no sandbox'],
  ['never', 'user', 'dangerFullAccess', 'yolo'],
])('%s, by %s, in %s is %s', (approvalPolicy, approvalsReviewer, type, leniency) => {
  expect(leniencyOf({ approvalPolicy, approvalsReviewer, sandboxPolicy: { type } })).toBe(leniency)
})
