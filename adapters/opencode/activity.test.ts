import { expect, test } from 'vitest'
import { deriveActivity, type Evidence } from './activity'

const LIMIT = { cause: 'overload', text: 'Overloaded', resetsAt: null } as const
const QUIET: Evidence = { asking: false, statuses: {}, inTurn: false, limit: null, failure: null }

test.each<[string, Partial<Evidence>]>([
  ['idle', {}],
  ['working', { inTurn: true }],
  ['needs-you', { asking: true, statuses: { a: { type: 'busy' } } }],
  ['working', { statuses: { a: { type: 'retry', message: 'Internal Server Error' } } }],
  ['limited', { statuses: { a: { type: 'busy' } }, limit: LIMIT }],
  ['limited', { failure: { name: 'APIError' }, limit: LIMIT }],
  ['idle', { failure: { name: 'APIError', data: { statusCode: 400 } } }],
])('it is %s with %j', (activity, evidence) => {
  expect(deriveActivity({ ...QUIET, ...evidence }).activity).toBe(activity)
})
