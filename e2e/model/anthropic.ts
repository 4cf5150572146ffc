import { z } from 'zod'
import { type Entry, type ModelRequest, sinceLastReply } from './conversation'
import { asParts, type Dialect, newId, type Speech } from './dialect'

/** Content of which only the text matters. An image or a document reads as its type. */
const Text = z
  .preprocess(asParts, z.array(z.object({ type: z.string(), text: z.string().optional() })))
  .transform((blocks) => blocks.map(({ type, text }) => text ?? `[${type}]`).join('\n'))

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  tool_use_id: z.string().optional(),
  content: Text.optional(),
  is_error: z.boolean().optional(),
})

const Body = z.object({
  model: z.string(),
  stream: z.boolean().optional(),
  system: Text.optional(),
  tools: z.array(z.looseObject({ name: z.string() })).default([]),
  messages: z.array(z.object({ role: z.string(), content: z.preprocess(asParts, z.array(Block)) })),
  output_config: z
    .object({ effort: z.string().optional(), format: z.unknown().optional() })
    .optional(),
})
type Body = z.infer<typeof Body>

/** How Claude Code marks text of its own inside a user message. */
const OWN_TEXT = /^\s*(<system-reminder>|\[Request interrupted)/

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

/** Claude shows these in its status line; nothing here counts tokens. */
const USAGE = { input_tokens: 1200, output_tokens: 40 }

function historyOf({ messages }: Body): Entry[] {
  const toolNames = new Map(
    messages.flatMap(({ content }) => content.map(({ id, name }) => [id, name] as const)),
  )
  return messages.flatMap(({ role, content }): Entry[] => {
    if (role === 'assistant') {
      return [{ kind: 'reply', text: content.map(({ text }) => text ?? '').join('') }]
    }
    return content.map((block) => {
      if (block.type === 'tool_result') {
        const tool = toolNames.get(block.tool_use_id) ?? ''
        return { kind: 'result', tool, text: block.content ?? '', isError: block.is_error ?? false }
      }
      const fromUser = role === 'user' && block.text !== undefined && !OWN_TEXT.test(block.text)
      return { kind: fromUser ? 'prompt' : 'context', text: block.text ?? `[${block.type}]` }
    })
  })
}

function purposeOf(body: Body, history: Entry[]): ModelRequest['purpose'] {
  const fresh = history.slice(history.findLastIndex(({ kind }) => kind === 'reply') + 1)
  const asks = (phrase: string): boolean => fresh.some(({ text }) => text.includes(phrase))
  if (JSON.stringify(body.output_config?.format ?? null).includes('"title"')) return 'title'
  if (asks('[SUGGESTION MODE')) return 'suggestion'
  if (asks('create a detailed summary')) return 'summary'
  return body.tools.length > 0 ? 'turn' : 'other'
}

const envelope = (model: string): object => ({
  id: newId('msg'),
  type: 'message',
  role: 'assistant',
  model,
  usage: USAGE,
})

const ending = ({ calls }: Speech): object => ({
  stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
  stop_sequence: null,
})

const event = (type: string, fields: object = {}): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`

async function* streamed(model: string, speech: Speech): AsyncIterable<string> {
  yield event('message_start', { message: { ...envelope(model), content: [], stop_reason: null } })
  let index = -1
  for await (const text of speech.text) {
    if (index < 0) {
      index = 0
      yield event('content_block_start', { index, content_block: { type: 'text', text: '' } })
    }
    yield event('content_block_delta', { index, delta: { type: 'text_delta', text } })
  }
  if (index === 0) yield event('content_block_stop', { index })
  for (const { tool, input } of speech.calls) {
    index += 1
    const block = { type: 'tool_use', id: newId('toolu'), name: tool, input: {} }
    const delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) }
    yield event('content_block_start', { index, content_block: block })
    yield event('content_block_delta', { index, delta })
    yield event('content_block_stop', { index })
  }
  yield event('message_delta', { delta: ending(speech), usage: USAGE })
  yield event('message_stop')
}

async function* whole(model: string, speech: Speech): AsyncIterable<string> {
  let text = ''
  for await (const piece of speech.text) text += piece
  const content = [
    ...(text ? [{ type: 'text', text }] : []),
    ...speech.calls.map(({ tool, input }) => ({
      type: 'tool_use',
      id: newId('toolu'),
      name: tool,
      input,
    })),
  ]
  yield JSON.stringify({ ...envelope(model), ...ending(speech), content })
}

/** The Messages API, as far as Claude Code uses it. */
export const anthropic: Dialect = {
  path: '/v1/messages',

  accept(raw, headers) {
    const body = Body.parse(raw)
    const history = historyOf(body)
    return {
      request: {
        purpose: purposeOf(body, history),
        sessionId: headers['x-claude-code-session-id']?.toString() ?? null,
        model: body.model,
        effort: body.output_config?.effort ?? null,
        tools: body.tools.map(({ name }) => name),
        toolText: JSON.stringify(body.tools),
        system: body.system ?? '',
        history,
        ...sinceLastReply(history),
      },
      respond: (speech) =>
        body.stream
          ? { contentType: 'text/event-stream', body: streamed(body.model, speech) }
          : { contentType: 'application/json', body: whole(body.model, speech) },
    }
  },

  errorBody: (status, message) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message },
  }),

  // Claude states the reset only to a subscriber: see `claudeSubscription`.
  rateLimit: (until) => ({
    headers: {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': String(Math.ceil(until / 1000)),
    },
    body: anthropic.errorBody(429, 'This request would exceed your rate limit.'),
  }),
}
