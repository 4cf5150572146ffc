import { z } from 'zod'
import type { Entry } from '#shared/history'
import { COMPACTED, inputText } from '../transcripts'

const Part = z.object({ type: z.string(), text: z.string().optional() })

const asBlocks = (content: unknown): unknown =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content

const Block = Part.extend({
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  tool_use_id: z.string().optional(),
  content: z.preprocess(asBlocks, z.array(Part)).optional().catch(undefined),
})
type Block = z.infer<typeof Block>

const Content = z.preprocess(asBlocks, z.array(Block))
const Origin = z.object({ kind: z.string() }).nullish()
const count = z.number().catch(0)

const common = {
  uuid: z.string(),
  timestamp: z.string().transform(Date.parse).pipe(z.number()),
  isSidechain: z.boolean().optional(),
}

/** The lines of a transcript that say what happened. Most others are Claude's bookkeeping. */
const Row = z.discriminatedUnion('type', [
  z.object({
    ...common,
    type: z.literal('user'),
    message: z.object({ content: Content }),
    origin: Origin,
    isMeta: z.boolean().optional(),
    isCompactSummary: z.boolean().optional(),
  }),
  z.object({
    ...common,
    type: z.literal('assistant'),
    message: z.object({
      id: z.string(),
      model: z.string(),
      content: Content,
      usage: z
        .object({
          input_tokens: count,
          output_tokens: count,
          cache_read_input_tokens: count,
          cache_creation_input_tokens: count,
        })
        .nullish(),
    }),
    isApiErrorMessage: z.boolean().optional(),
    apiErrorStatus: z.number().nullish(),
    /** In seconds. Only a subscription's limit has it. */
    quotaLimits: z.object({ resetsAt: z.number().nullish() }).nullish(),
  }),
  z.object({
    ...common,
    type: z.literal('attachment'),
    /** A prompt that joined a running turn. */
    attachment: z.object({ type: z.literal('queued_command'), prompt: Content, origin: Origin }),
  }),
  z.object({
    ...common,
    type: z.literal('system'),
    subtype: z.literal('compact_boundary'),
    compactMetadata: z.object({ postTokens: z.number().optional() }).optional(),
  }),
])
export type Row = z.infer<typeof Row>
export type AssistantRow = Extract<Row, { type: 'assistant' }>

export function rowsOf(records: readonly { value: unknown }[]): Row[] {
  return records.flatMap(({ value }) => Row.safeParse(value).data ?? [])
}

/** Claude writes API errors and fillers of its own as if the model had said them. */
export function isFromModel(row: Row): boolean {
  return row.type === 'assistant' && row.message.model !== '<synthetic>'
}

/** What a row says. A call and its result share `call`, and only the call names the tool. */
export type Step = Pick<Entry, 'kind' | 'text'> & { call?: string; tool?: string }

export function stepsOf(row: Row): Step[] {
  if (row.isSidechain) return []
  switch (row.type) {
    case 'system':
      return [{ kind: 'note', text: COMPACTED }]
    case 'attachment':
      return submitted(textOf(row.attachment.prompt), row.attachment.origin?.kind)
    case 'assistant':
      if (row.isApiErrorMessage) return [{ kind: 'note', text: textOf(row.message.content) }]
      return isFromModel(row) ? row.message.content.flatMap(spoken) : []
    case 'user': {
      if (row.isMeta || row.isCompactSummary) return []
      const { content } = row.message
      const results = content.filter(({ type }) => type === 'tool_result')
      const words = textOf(content.filter(({ type }) => type !== 'tool_result'))
      return [...results.map(result), ...submitted(words, row.origin?.kind)]
    }
  }
}

/** Claude puts these tags around a long paste. */
export function withoutPasteMarks(prompt: string): string {
  return prompt.replace(/<\/?pasted_content id="[^"]*">/g, '').trim()
}

function spoken({ type, text, id, name, input = {} }: Block): Step[] {
  if (type === 'text' && text?.trim()) return [{ kind: 'reply', text }]
  if (type !== 'tool_use') return []
  const command = name === 'Bash' && typeof input.command === 'string' ? input.command : null
  return [{ kind: 'call', call: id, tool: name, text: command ?? inputText(input) }]
}

function result({ tool_use_id, content = [] }: Block): Step {
  const text = withoutReminders(textOf(content)).replace(
    /^<tool_use_error>([\s\S]*)<\/tool_use_error>$/,
    '$1',
  )
  return { kind: 'result', call: tool_use_id, text }
}

/** Claude adds these to the end of a result. */
function withoutReminders(text: string): string {
  const start = text.trimEnd().endsWith('</system-reminder>')
    ? text.indexOf('<system-reminder>')
    : -1
  return start === -1 ? text : text.slice(0, start).trimEnd()
}

/** Claude files much of its own in the user's name, each kind under its opening tag. */
function submitted(words: string, origin: string | undefined): Step[] {
  const inner = (tag: string): string => {
    const start = words.indexOf(`<${tag}>`)
    const end = start === -1 ? -1 : words.indexOf(`</${tag}>`, start)
    return end === -1 ? '' : words.slice(start + `<${tag}>`.length, end)
  }
  const opening = /^<([\w-]+)>/.exec(words)?.[1] ?? ''
  if (opening === 'command-message') {
    return [{ kind: 'prompt', text: `${inner('command-name')} ${inner('command-args')}`.trim() }]
  }
  if (origin !== 'human') {
    if (opening === 'task-notification') {
      return [{ kind: 'note', text: inner('summary') || 'Background work ended.' }]
    }
    if (opening === 'bash-input') return [{ kind: 'prompt', text: `!${inner('bash-input')}` }]
    if (opening === 'bash-stdout') {
      return [{ kind: 'result', tool: 'Bash', text: inner('bash-stdout') + inner('bash-stderr') }]
    }
    if (/^(command-name|local-command-\w+|system-reminder)$/.test(opening)) return []
    if (words.startsWith('[Request interrupted')) return [{ kind: 'note', text: 'Interrupted.' }]
  }
  const text = withoutPasteMarks(words)
  return text ? [{ kind: 'prompt', text }] : []
}

function textOf(parts: z.infer<typeof Part>[]): string {
  return parts.map(({ type, text }) => text ?? `[${type}]`).join('\n')
}
