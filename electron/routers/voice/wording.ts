import { type Approval, RISK_LABELS, wishOf } from '#shared/approval'
import { excerpt, HIDDEN } from '#shared/visible-text'

/** About half a minute of speech. The rest is in the window. */
const SPOKEN_LENGTH = 400
const SUMMARY_LENGTH = 160

/** Both system voices take what stands in double brackets as orders, such as to fall silent. */
function speakable(text: string, length: number): string {
  const hidden = new RegExp(HIDDEN, 'gu')
  return excerpt(
    text
      .slice(0, length * 4)
      .replace(hidden, ' ')
      .replace(/[[\]<>`*#]/g, ' '),
    length,
  )
}

export function sayRequest(approval: Approval): string {
  const wish = speakable(wishOf(approval), SUMMARY_LENGTH)
  const risks = approval.risks.map((risk) => ` Careful: ${RISK_LABELS[risk]}.`).join('')
  return `${approval.peerName} ${wish}.${risks} ${speakable(approval.summary, SUMMARY_LENGTH)}`
}

export function sayMail(from: string, text: string): string {
  return `${from} writes: ${speakable(text, SPOKEN_LENGTH)}`
}

export function sayCounts(requests: number, messages: number): string {
  const count = (number: number, noun: string): string[] =>
    number > 0 ? [`${number} ${noun}${number > 1 ? 's' : ''}`] : []
  return `${[...count(requests, 'request'), ...count(messages, 'message')].join(' and ')} wait for you.`
}
