import type { Ask, Decision, Question } from '#shared/approval'
import { excerpt } from '#shared/visible-text'

export const SUMMARY_LENGTH = 120

/** What a request has unless its runtime says more. */
export const PLAIN_ASK: Omit<Ask, 'kind' | 'tool' | 'summary' | 'content' | 'cwd'> = {
  details: [],
  note: null,
  subagent: null,
  questions: [],
  options: [],
  paths: [],
  handling: 'usual',
  expiresAt: null,
}

/** The part of a card that depends on what is asked. */
export type Shown = Pick<Ask, 'kind' | 'summary' | 'content'> & Partial<Ask>

export function showQuestions(questions: Question[]): Shown {
  const lines = questions.flatMap(({ text, options }) => [
    text,
    ...options.map(({ label }) => `- ${label}`),
  ])
  const summary = excerpt(lines[0] ?? '', SUMMARY_LENGTH)
  return { kind: 'question', summary, content: lines.join('\n'), questions }
}

/** A card's details: one line for each field that is not switched off. */
export function fieldLines(fields: Record<string, unknown>): string[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== false)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
}

/** What the model is told of a denial. */
export function denial(decision: Decision): string {
  const reason = decision.verdict === 'deny' ? decision.reason : undefined
  return reason?.trim() ? `The owner denied this: ${reason}` : 'The owner denied this.'
}
