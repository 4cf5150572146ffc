import { type Heading, isOwed, type Message } from '#shared/message'
import { localTime } from '#shared/time/local-time'
import { table } from './output'

/** A message as scripts see it. Fields may be added, but never removed or changed. */
export function messageRow(message: Heading | Message): object {
  const { id, from, to, status, reason, sentAt, deliveredAt, attempts, batch, topic } = message
  const { attachments, control, wantsResult, answers, answeredBy } = message
  return {
    id,
    from,
    to,
    status,
    reason,
    sentAt,
    deliveredAt,
    attempts,
    batch,
    topic,
    attachments,
    control,
    wantsResult,
    answers,
    answeredBy,
    ...('body' in message && { body: message.body }),
  }
}

export function listing(messages: Heading[]): string {
  const rows = messages.map((message) => {
    const { id, from, to, status, reason, topic, control } = message
    const notes = [reason, isOwed(message) && 'a result is due'].filter(Boolean).join('; ')
    return [id, from, to, status, control ? `(${control})` : oneLine(topic ?? ''), notes]
  })
  return table(['ID', 'FROM', 'TO', 'STATUS', 'TOPIC', ''], rows)
}

/** Headers as in an email. `extra` go first. */
export function inFull(message: Message, extra: Record<string, string> = {}): string {
  const { id, from, to, status, reason, topic, control, answers, answeredBy } = message
  const headers = Object.entries({
    ...extra,
    Id: id,
    From: from,
    To: to,
    Sent: localTime(message.sentAt),
    Status: reason ? `${status} (${reason})` : status,
    Topic: topic,
    Control: control,
    Answers: answers,
    Result: answeredBy ?? (isOwed(message) && `due; muster send ${from} --answers ${id}`),
  }).flatMap(([name, value]) => (value ? `${name}: ${oneLine(value)}` : []))
  const files = message.attachments.map((path) => `Attachment: ${path}`)
  return [...headers, ...files, '', message.body].join('\n').trimEnd()
}

/** A topic must not pass for another header. */
function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ')
}
