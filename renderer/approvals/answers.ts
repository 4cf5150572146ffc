import type { Question } from '#shared/approval'

export interface Answer {
  /** Labels of the chosen options. */
  chosen: string[]
  written: string
}

export const NO_ANSWER: Answer = { chosen: [], written: '' }

/** A question with a single answer takes an option or the owner's own words, never both. */
export function choose(question: Question, answer: Answer, label: string, on: boolean): Answer {
  if (!question.multiple) return { chosen: [label], written: '' }
  const chosen = question.options
    .map((option) => option.label)
    .filter((other) => (other === label ? on : answer.chosen.includes(other)))
  return { ...answer, chosen }
}

export function write(question: Question, answer: Answer, written: string): Answer {
  return { chosen: question.multiple ? answer.chosen : [], written }
}

/** Empty while the question is unanswered. */
export function answerText({ chosen, written }: Answer): string {
  return [...chosen, written.trim()].filter(Boolean).join(', ')
}
