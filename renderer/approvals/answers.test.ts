import { expect, test } from 'vitest'
import type { Question } from '#shared/approval'
import { answerText, choose, NO_ANSWER, write } from './answers'

const options = ['red', 'green', 'blue'].map((label) => ({ label, description: '' }))
const single: Question = { text: 'Which?', multiple: false, options }
const multiple: Question = { ...single, multiple: true }

test('with one answer, an option and free text replace each other', () => {
  const written = write(single, choose(single, NO_ANSWER, 'red', true), ' teal ')
  expect(answerText(written)).toBe('teal')
  expect(answerText(choose(single, written, 'blue', true))).toBe('blue')
})

test('several answers come in the order of the options, then the free text', () => {
  let answer = write(multiple, NO_ANSWER, 'teal')
  for (const label of ['blue', 'green', 'red']) answer = choose(multiple, answer, label, true)
  expect(answerText(choose(multiple, answer, 'green', false))).toBe('red, blue, teal')
})

test('spaces alone are no answer', () => {
  expect(answerText(write(single, NO_ANSWER, '  '))).toBe('')
})
