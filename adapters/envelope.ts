/** What an envelope says of its message. */
export interface Enveloped {
  id: string
  from: string
  runtime: string
  intelligence: 'artificial' | 'natural' | 'absent'
  sentAt: number
  topic: string | null
  /** The id of the message that this is the result of. */
  answers: string | null
  wantsResult: boolean
  /** False for a sender that reads no mail. */
  repliable: boolean
  attachments: string[]
  body: string
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '"': '&quot;', '<': '&lt;', '>': '&gt;' }

/** Anything that a reader could take for the start or end of a part of the envelope. */
const MARKUP = /<[\s/]*(iap|msg|attachment|pasted_content)|<!\[|\]\]>/i
const INVISIBLE = /\p{Cf}/gu

// Only CDATA can hold a closing tag, so an envelope that a body quotes is passed over with it.
const ENVELOPE =
  /<iap from="([^"]*)"[^<>]* id="(m_[0-9a-f]+)">[^<]*(?:<attachment [^<>]*>\s*)*<msg>(?:((?:<!\[CDATA\[(?:(?!\]\]>)[\s\S])*\]\]>)+)|([\s\S]*?))<\/msg>\s*<\/iap>/g

/**
 * A message as its recipient reads it. The opening tag carries the id for the receipt, and keeps a
 * body that starts with `!` or `/` from being run.
 */
export function envelope(message: Enveloped): string {
  const { id, from, runtime, intelligence, topic, answers, attachments } = message
  const ts = new Date(message.sentAt).toTimeString().slice(0, 8)
  return [
    `<iap${attributes({ from, runtime, intelligence, ts, topic, answers, id })}>`,
    instruction(message),
    ...attachments.map((path) => `<attachment${attributes({ path })}/>`),
    `<msg>${guarded(printable(message.body).trimEnd())}</msg>`,
    '</iap>',
  ].join('\n')
}

/** The messages in a prompt, which holds several if the agent merged what was queued. */
export function messagesIn(prompt: string): { id: string; from: string; body: string }[] {
  return [...prompt.matchAll(ENVELOPE)].map(([, from = '', id = '', sections, plain]) => ({
    id,
    from,
    body: bodyOf(sections, plain),
  }))
}

export function withoutEnvelope(prompt: string): string {
  return prompt.replace(ENVELOPE, (_all, _from, _id, sections, plain) => bodyOf(sections, plain))
}

function instruction({ id, wantsResult, repliable }: Enveloped): string {
  if (!repliable) return 'Do not reply to this.'
  const result = ` A result is due: send it with answers="${id}".`
  return `Reply via send_to_peer.${wantsResult ? result : ''}`
}

function attributes(values: Record<string, string | null>): string {
  const escaped = (value: string): string =>
    printable(value)
      .replace(/[\t\n]/g, ' ')
      .replace(/[&"<>]/g, (mark) => ENTITIES[mark] ?? mark)
  return Object.entries(values)
    .map(([name, value]) => (value ? ` ${name}="${escaped(value)}"` : ''))
    .join('')
}

/** A terminal would drop these later, and so join the two halves of a tag that they split. */
function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\t\n]/gu, '')
}

function guarded(body: string): string {
  if (!MARKUP.test(body.replace(INVISIBLE, ''))) return body
  return `<![CDATA[${body.replaceAll(']]>', ']]]]><![CDATA[>')}]]>`
}

function bodyOf(sections: string | undefined, plain = ''): string {
  return sections?.replace(/<!\[CDATA\[([\s\S]*?)\]\]>/g, '$1') ?? plain
}
