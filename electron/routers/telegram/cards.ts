import { type Approval, type Decision, RISK_LABELS, wishOf } from '#shared/approval'
import { describeOutcome, remarkOf } from '#shared/audit'
import { excerpt, visibleText } from '#shared/visible-text'

/** Telegram's limit on a message, in UTF-16 units. */
const MAX_TEXT_LENGTH = 4096
/** Kept free in a card for its last line, which changes. */
const FOOT_LENGTH = 300
/** With a foot, this fits in the 1024 of a file's caption. */
const HEAD_LENGTH = 300
const LABEL_LENGTH = 60

const PICKS_ONE = 'A button picks one option. To pick several, use the window or the web console. '

/** What Muster says, around what an agent wrote. The two never look alike. */
export interface Post {
  head: string
  quoted: string
  foot: string
}

export interface Button {
  text: string
  callback_data: string
}

export function fitsInMessage({ head, quoted }: Post): boolean {
  return head.length + quoted.length + FOOT_LENGTH + 2 <= MAX_TEXT_LENGTH
}

/** With entities, and no markup that a text could break out of. */
export function asMessage({ head, quoted, foot }: Post): {
  text: string
  entities: { type: 'bold' | 'pre'; offset: number; length: number }[]
} {
  const body = quoted.trim() ? quoted : ''
  return {
    text: [head, body, foot].filter(Boolean).join('\n'),
    entities: [
      { type: 'bold', offset: 0, length: head.length },
      ...(body ? [{ type: 'pre' as const, offset: head.length + 1, length: body.length }] : []),
    ],
  }
}

export function asCaption({ head, quoted, foot }: Post): string {
  const why = `It has ${quoted.length} characters, too many for a message. All of it is in this file.`
  return [head, why, foot].filter(Boolean).join('\n')
}

/** Half of each limit, since a character can take two units. */
export function postOf(head: string, quoted: string, foot = ''): Post {
  return {
    head: excerpt(visibleText(head), HEAD_LENGTH / 2),
    quoted: visibleText(quoted),
    foot: excerpt(visibleText(foot), FOOT_LENGTH / 2),
  }
}

/** A question that one tap can answer. */
function choicesOf({ kind, options, questions }: Approval): string[] {
  if (kind === 'dialog') return options
  const [only] = questions
  return only && questions.length === 1 ? only.options.map(({ label }) => label) : []
}

export function cardOf(request: Approval, mayDecide: boolean): Post {
  const { peerName, risks, details, cwd, subagent, note, questions, outcome, kind } = request
  const careful =
    risks.length > 0 ? `. Careful: ${risks.map((risk) => RISK_LABELS[risk]).join(', ')}` : ''
  const asked = questions.map(({ text, options }) =>
    [text, ...options.map(({ label, description }) => `- ${label}: ${description}`)].join('\n'),
  )
  // Above the content, so that no line of it can pass for one of these.
  const facts = [
    `In: ${cwd}`,
    subagent && `Subagent: ${subagent}`,
    note && `It says: ${note}`,
    ...details,
  ]
    .flatMap((fact) => (fact ? fact.replaceAll('\n', ' ') : []))
    .join('\n')
  const foot = outcome
    ? [`It was ${describeOutcome(outcome)}`, remarkOf(outcome)].filter(Boolean).join(': ')
    : !mayDecide || kind === 'dialog'
      ? ''
      : questions.length > 1
        ? 'Answer several questions in the window or the web console.'
        : `${questions[0]?.multiple ? PICKS_ONE : ''}Reply to this to deny it with a reason.`
  const content = asked.length > 0 ? asked.join('\n\n') : request.content
  return postOf(`${peerName} ${wishOf(request)}${careful}`, `${facts}\n\n${content}`, foot)
}

export function buttonsOf(request: Approval): Button[][] {
  const { id, kind } = request
  const button = (text: string, answer: string | number): Button => ({
    text: excerpt(visibleText(text), LABEL_LENGTH) || '(blank)',
    callback_data: `${id} ${answer}`,
  })
  if (kind !== 'dialog' && kind !== 'question')
    return [[button(kind === 'plan' ? 'Approve' : 'Allow', 'allow'), button('Deny', 'deny')]]
  return [
    ...choicesOf(request).map((label, index) => [button(label, index)]),
    [button(kind === 'dialog' ? 'Cancel' : 'Deny', 'deny')],
  ]
}

/** Null for what none of its buttons sends. */
export function decisionOf(request: Approval, data: string): Decision | null {
  if (
    !buttonsOf(request)
      .flat()
      .some(({ callback_data }) => callback_data === data)
  )
    return null
  const [, answer] = data.split(' ')
  if (answer === 'allow' || answer === 'deny') return { verdict: answer }
  const choice = choicesOf(request)[Number(answer)] ?? ''
  return request.kind === 'dialog'
    ? { verdict: 'choose', option: choice }
    : { verdict: 'allow', answers: [choice] }
}
