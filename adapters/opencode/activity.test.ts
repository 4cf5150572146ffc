import { expect, test } from 'vitest'
import { deriveActivity, type Evidence } from './activity'

const QUIET: Evidence = { asking: false, statuses: {}, prompted: false, failure: null }

test.each<[string, Partial<Evidence>]>([
  ['idle', {}],
  ['working', { prompted: true }],
  ['needs-you', { asking: true, statuses: { a: { type: 'busy' } } }],
  ['working', { statuses: { a: { type: 'retry', message: 'Internal Server Error' } } }],
  ['limited', { statuses: { a: { type: 'busy' }, b: { type: 'retry', message: 'Rate limited' } } }],
  ['limited', { failure: { name: 'APIError', data: { statusCode: 429 } } }],
  ['idle', { failure: { name: 'APIError', data: { statusCode: 400 } } }],
])('it is %s with %j', (activity, evidence) => {
  expect(deriveActivity({ ...QUIET, ...evidence }).activity).toBe(activity)
})
