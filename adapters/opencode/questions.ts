import { resolve } from 'node:path'
import type { Ask, Decision } from '#shared/approval'
import { Refusal } from '#shared/refusal'
import { excerpt } from '#shared/visible-text'
import { denial, PLAIN_ASK, SUMMARY_LENGTH, showQuestions } from '../ask-wording'
import { currentText } from '../edit-diff'
import type { QuestionRequest } from './api'
import type { Origin, ToolCall } from './asks'

/** OpenCode asks about a finished plan with a question, which names the plan's file. */
const PLAN_AT = /^Plan at (.+) is complete\./s

/** `worktree` is what the path of a plan is relative to. */
export function questionAsk(
  request: QuestionRequest,
  call: ToolCall | null,
  origin: Origin,
  worktree: string,
): Ask {
  const questions = request.questions.map(({ question, multiple, options }) => ({
    text: question,
    multiple,
    options,
  }))
  const file = call?.tool === 'plan_exit' && PLAN_AT.exec(questions[0]?.text ?? '')?.[1]
  if (!file) return { ...PLAIN_ASK, ...origin, tool: 'question', ...showQuestions(questions) }
  const path = resolve(worktree, file)
  const content = currentText(path) || `The plan's file is empty or cannot be read: ${path}`
  return {
    ...PLAIN_ASK,
    ...origin,
    kind: 'plan',
    tool: 'plan_exit',
    content,
    details: [`from ${path}`],
    summary: excerpt(content, SUMMARY_LENGTH),
  }
}

/**
 * The answers for a decision, or null if the question is to be rejected. Rejecting carries no
 * reason, so a denial goes as the answer wherever free text is one. Elsewhere that is not safe: the
 * plan's question takes anything but "No" for a yes.
 */
export function answersFor(
  { questions }: QuestionRequest,
  { kind }: Ask,
  decision: Decision,
): string[][] | null {
  if (decision.verdict !== 'allow') {
    return questions.every(({ custom }) => custom) ? questions.map(() => [denial(decision)]) : null
  }
  if (kind === 'plan') return [['Yes']]
  return questions.map(({ custom, options }, at) => {
    const answer = decision.answers?.[at] ?? ''
    const labels = options.map(({ label }) => label)
    if (custom || labels.includes(answer)) return [answer]
    throw new Refusal('invalid', `This question takes one of ${labels.join(', ')}.`)
  })
}

/** The reverse, for answers that were given in the pane. */
export function decisionOf({ kind }: Ask, answers: string[][]): Decision {
  if (kind === 'plan') return { verdict: answers[0]?.[0] === 'No' ? 'deny' : 'allow' }
  return { verdict: 'allow', answers: answers.map((chosen) => chosen.join(', ')) }
}
