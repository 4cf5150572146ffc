import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { type Entry, type ModelRequest, sinceLastReply, type ToolCall } from './conversation'
import type { Dialect, Speech } from './dialect'

const Content = z
  .union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))])
  .nullish()
  .transform((content) =>
    Array.isArray(content)
      ? content.map(({ type, text }) => text ?? `[${type}]`).join('\n')
      : (content ?? ''),
  )

const Named = z.looseObject({ name: z.string() })

const Body = z.object({
  model: z.string(),
  stream: z.literal(true),
  reasoning_effort: z.string().optional(),
  tools: z.array(z.object({ function: Named })).default([]),
  messages: z.array(
    z.object({
      role: z.string(),
      content: Content,
      tool_call_id: z.string().optional(),
      tool_calls: z.array(z.object({ id: z.string(), function: Named })).default([]),
    }),
  ),
})
type Body = z.infer<typeof Body>

const USAGE = {
  prompt_tokens: 1200,
  prompt_tokens_details: { cached_tokens: 200 },
  completion_tokens: 40,
  completion_tokens_details: { reasoning_tokens: 10 },
  total_tokens: 1240,
}

function historyOf({ messages }: Body): Entry[] {
  const calls = messages.flatMap(({ tool_calls }) => tool_calls)
  return messages.flatMap(({ role, content: text, tool_call_id }): Entry[] => {
    if (role === 'system') return []
    if (role !== 'tool') return [{ kind: role === 'user' ? 'prompt' : 'reply', text }]
    const tool = calls.find(({ id }) => id === tool_call_id)?.function.name ?? ''
    // This API has no mark for a tool that failed.
    return [{ kind: 'result', tool, text, isError: false }]
  })
}

function purposeOf(body: Body, system: string): ModelRequest['purpose'] {
  if (body.tools.length > 0) return 'turn'
  if (system.includes('title generator')) return 'title'
  return body.messages.at(-1)?.content.includes('anchored summary') ? 'summary' : 'other'
}

/** The calls that scripts share between agents, as OpenCode's tools take them. */
function translated({ tool, input }: ToolCall): ToolCall {
  if (tool === 'Bash') return { tool: 'bash', input: { description: 'Scripted command', ...input } }
  if (tool !== 'Write') return { tool: tool.replace(/^mcp__(.+?)__/, '$1_'), input }
  return { tool: 'write', input: { filePath: input.file_path, content: input.content } }
}

async function* streamed(model: string, { text, calls }: Speech): AsyncIterable<string> {
  const id = `chatcmpl-${randomUUID()}`
  const chunk = (choice: object, rest: object = {}): string => {
    const choices = [{ index: 0, ...choice }]
    return `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', model, choices, ...rest })}\n\n`
  }
  yield chunk({ delta: { role: 'assistant' } })
  for await (const content of text) yield chunk({ delta: { content } })
  for (const [index, { tool, input }] of calls.map(translated).entries()) {
    const called = { name: tool, arguments: JSON.stringify(input) }
    const call = { index, id: `call_${randomUUID()}`, type: 'function', function: called }
    yield chunk({ delta: { tool_calls: [call] } })
  }
  const ending = { delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }
  yield chunk(ending, { usage: USAGE })
  yield 'data: [DONE]\n\n'
}

/** The Chat Completions API, as far as OpenCode uses it. */
export const chatCompletions: Dialect = {
  path: '/v1/chat/completions',

  accept(raw, headers) {
    const body = Body.parse(raw)
    const history = historyOf(body)
    const system = body.messages
      .flatMap(({ role, content }) => (role === 'system' ? [content] : []))
      .join('\n')
    return {
      request: {
        purpose: purposeOf(body, system),
        sessionId: headers['x-session-affinity']?.toString() ?? null,
        model: body.model,
        effort: body.reasoning_effort ?? null,
        tools: body.tools.map((tool) => tool.function.name),
        toolText: JSON.stringify(body.tools),
        system,
        history,
        ...sinceLastReply(history),
      },
      respond: (speech) => ({
        contentType: 'text/event-stream',
        body: streamed(body.model, speech),
      }),
    }
  },

  errorBody: (status, message) => ({ error: { message, code: status } }),

  rateLimit: (until) => ({
    headers: { 'retry-after-ms': String(Math.max(1, until - Date.now())) },
    body: { error: { message: 'Rate limit reached for requests', code: 'rate_limit_exceeded' } },
  }),
}
