import type { Intelligence } from '#shared/message'

/** What an envelope says of its message. */
export interface Enveloped {
  id: string
  from: string
  runtime: string
  intelligence: Intelligence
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

const HEAD =
  /<iap from="([^"]*)"[^<>]* id="(m_[0-9a-f]+)">[^<]*(?:<attachment [^<>]*>\s*){0,1000}<msg>/g
const TAIL = /<\/msg>\s*<\/iap>/g
const TAIL_HERE = new RegExp(TAIL, 'y')
const CDATA = { open: '<![CDATA[', close: ']]>' }

export interface Unwrapped {
  id: string
  from: string
  body: string
}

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

/**
 * A prompt as its messages and the text around them. It holds several if the agent merged what was
 * queued. Only CDATA can hold a closing tag, so an envelope that a body quotes is passed over with it.
 */
export function piecesOf(prompt: string): (string | Unwrapped)[] {
  const pieces: (string | Unwrapped)[] = []
  let at = 0
  // Sections that start before this end where others did, with no tail. So none is scanned twice.
  let tailless = 0
  for (let head = find(HEAD, prompt, at); head; head = find(HEAD, prompt, at)) {
    const [opening, from = '', id = ''] = head
    const start = head.index + opening.length
    const sections = start < tailless ? null : sectionsAt(prompt, start)
    const guardedTail = sections && find(TAIL_HERE, prompt, sections.end)
    if (sections && !guardedTail) tailless = sections.end
    const tail = guardedTail ?? find(TAIL, prompt, start)
    if (!tail) break
    const body = guardedTail ? sections.text : prompt.slice(start, tail.index)
    pieces.push(prompt.slice(at, head.index), { id, from, body })
    at = tail.index + tail[0].length
  }
  return [...pieces, prompt.slice(at)]
}

export function messagesIn(prompt: string): Unwrapped[] {
  return piecesOf(prompt).filter((piece) => typeof piece !== 'string')
}

export function withoutEnvelope(prompt: string): string {
  return piecesOf(prompt)
    .map((piece) => (typeof piece === 'string' ? piece : piece.body))
    .join('')
}

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from
  return pattern.exec(text)
}

/** The CDATA sections that follow each other from here. One that is left open takes all the rest. */
function sectionsAt(prompt: string, start: number): { text: string; end: number } {
  let [text, end] = ['', start]
  while (prompt.startsWith(CDATA.open, end)) {
    const close = prompt.indexOf(CDATA.close, end)
    if (close === -1) return { text, end: prompt.length }
    text += prompt.slice(end + CDATA.open.length, close)
    end = close + CDATA.close.length
  }
  return { text, end }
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
