import { z } from 'zod'
import { type Entry, type ModelRequest, sinceLastReply, type ToolCall } from './conversation'
import { asParts, type Dialect, newId, type Speech } from './dialect'

const Parts = z.preprocess(
  asParts,
  z.array(z.object({ type: z.string(), text: z.string().optional() })),
)
const Texts = Parts.transform((parts) => parts.map(({ type, text }) => text ?? `[${type}]`))

const Tools = z.array(z.looseObject({ type: z.string(), name: z.string().optional() }))

const Item = z.object({
  type: z.string(),
  role: z.string().optional(),
  content: Texts.nullish(),
  name: z.string().optional(),
  call_id: z.string().optional(),
  output: Texts.optional(),
  tools: Tools.optional(),
})

const Body = z.object({
  model: z.string(),
  instructions: z.string().optional(),
  input: z.array(Item),
  /** Absent for a model in code mode, whose one tool runs JavaScript that calls the others. */
  tools: Tools.optional(),
  reasoning: z.object({ effort: z.string().nullish() }).nullish(),
  text: z.object({ format: z.unknown().optional() }).nullish(),
})
type Body = z.infer<typeof Body>

/** How Codex marks text of its own inside a user message. */
const OWN_TEXT = /^\s*(<[a-z_]+>|# AGENTS\.md|Another language model started)/

const USAGE = { input_tokens: 1200, output_tokens: 40, total_tokens: 1240 }

function historyOf({ input }: Body): Entry[] {
  const toolNames = new Map(input.flatMap(({ call_id, name }) => (name ? [[call_id, name]] : [])))
  return input.flatMap(({ type, role, content, call_id, output }): Entry[] => {
    if (output) {
      const tool = toolNames.get(call_id) ?? ''
      return [{ kind: 'result', tool, text: output.join('\n'), isError: false }]
    }
    if (role === 'assistant' || type.endsWith('_call')) {
      return [{ kind: 'reply', text: content?.join('') ?? '' }]
    }
    return (content ?? []).map((text) => ({
      kind: role === 'user' && !OWN_TEXT.test(text) ? 'prompt' : 'context',
      text,
    }))
  })
}

function systemOf({ instructions, input }: Body): string {
  const messages = input.flatMap(({ role, content }) => (role === 'developer' && content) || [])
  return [...(instructions ? [instructions] : []), ...messages].join('\n')
}

/** A reply's text and each of its calls are items of their own here, but one step of a script. */
function joinReplies(history: Entry[]): Entry[] {
  return history.filter(({ kind }, at) => kind !== 'reply' || history[at - 1]?.kind !== 'reply')
}

function purposeOf(body: Body, history: Entry[]): ModelRequest['purpose'] {
  if (body.text?.format) return 'title'
  return history.at(-1)?.text.includes('CONTEXT CHECKPOINT COMPACTION') ? 'summary' : 'turn'
}

interface CodexCall {
  name: string
  input: ToolCall['input'] | string
}

/**
 * A script's call as Codex's own. `Bash` asks to leave the sandbox wherever Codex lets it, so that
 * a gated peer asks as it does in other runtimes. A script that names `exec_command` stays inside.
 */
function translate({ tool, input }: ToolCall, mayEscalate: boolean): CodexCall {
  if (tool === 'Bash') {
    const escalation = {
      sandbox_permissions: 'require_escalated',
      justification: 'It is scripted.',
    }
    return { name: 'exec_command', input: { cmd: input.command, ...(mayEscalate && escalation) } }
  }
  if (tool !== 'Write') return { name: tool, input }
  const lines = String(input.content).replace(/\n$/, '').replace(/^/gm, '+')
  const patch = `*** Begin Patch\n*** Add File: ${input.file_path}\n${lines}\n*** End Patch\n`
  return { name: 'apply_patch', input: patch }
}

function callItem({ name, input }: CodexCall, codeMode: boolean): object {
  const call_id = newId('call')
  // A name such as `group.tool` is a function of that namespace, in either mode. Outside code mode,
  // an MCP server is a namespace too.
  const [namespace, member] = (codeMode ? name : name.replace(/^(mcp__.+?)__/, '$1.')).split('.')
  if (member) {
    return {
      type: 'function_call',
      call_id,
      namespace,
      name: member,
      arguments: JSON.stringify(input),
    }
  }
  if (codeMode) {
    const script = `text(await tools.${name}(${JSON.stringify(input)}))`
    return { type: 'custom_tool_call', call_id, name: 'exec', input: script }
  }
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id, name, input }
    : { type: 'function_call', call_id, name, arguments: JSON.stringify(input) }
}

const event = (type: string, fields: object): string =>
  `event: response.${type}\ndata: ${JSON.stringify({ type: `response.${type}`, ...fields })}\n\n`

async function* streamed(pieces: Speech['text'], calls: object[]): AsyncIterable<string> {
  const id = newId('resp')
  const item = { type: 'message', role: 'assistant', id: newId('msg'), content: [] }
  yield event('created', { response: { id } })
  let text = ''
  for await (const delta of pieces) {
    if (text === '') yield event('output_item.added', { item })
    text += delta
    yield event('output_text.delta', { delta })
  }
  const said = text ? [{ ...item, content: [{ type: 'output_text', text }] }] : []
  for (const done of [...said, ...calls]) yield event('output_item.done', { item: done })
  yield event('completed', { response: { id, usage: USAGE } })
}

const TurnMetadata = z.object({ sandbox_mode: z.string().optional() })

/** The Responses API, as far as Codex uses it. */
export const responses: Dialect = {
  path: '/v1/responses',

  accept(raw, headers) {
    const body = Body.parse(raw)
    const history = joinReplies(historyOf(body))
    const turn = TurnMetadata.parse(JSON.parse(String(headers['x-codex-turn-metadata'] ?? '{}')))
    const sandboxed = turn.sandbox_mode !== 'danger-full-access'
    return {
      request: {
        purpose: purposeOf(body, history),
        sessionId: headers['thread-id']?.toString() ?? null,
        model: body.model,
        effort: body.reasoning?.effort ?? null,
        tools: body.tools?.map(({ name, type }) => name ?? type) ?? ['exec'],
        toolText: JSON.stringify(body.tools ?? body.input.flatMap(({ tools }) => tools ?? [])),
        system: systemOf(body),
        history,
        ...sinceLastReply(history),
      },
      respond: ({ text, calls }) => ({
        contentType: 'text/event-stream',
        body: streamed(
          text,
          calls.map((call) => callItem(translate(call, sandboxed), !body.tools)),
        ),
      }),
    }
  },

  errorBody: (_status, message) => ({ error: { message } }),

  // The body gives the words in the pane, to the minute, and the headers the time to the second.
  rateLimit(until) {
    const resets_at = Math.ceil(until / 1000)
    return {
      headers: {
        'x-codex-primary-used-percent': '100',
        'x-codex-primary-window-minutes': '300',
        'x-codex-primary-reset-at': String(resets_at),
      },
      body: { error: { type: 'usage_limit_reached', plan_type: 'pro', resets_at } },
    }
  },
}
