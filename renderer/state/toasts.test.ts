import { expect, test } from 'vitest'
import { toast, useToasts } from './toasts'

test('a toast replaces one with the same words, or about the same peer', () => {
  toast('error', 'No such folder.')
  toast('notice', 'ada is limited.', 'p_ada')
  toast('notice', 'bob is limited.', 'p_bob')
  toast('notice', 'ada has failed over.', 'p_ada')
  toast('error', 'No such folder.')
  expect(useToasts.getState().toasts.map(({ text }) => text)).toEqual([
    'bob is limited.',
    'ada has failed over.',
    'No such folder.',
  ])
})
