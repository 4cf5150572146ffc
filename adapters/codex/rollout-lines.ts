import { z } from 'zod'

// What Muster reads of a rollout's lines. Any other line, and any other field, is ignored.

const Part = z.object({ type: z.string(), text: z.string().optional() })

/** Text, with a word in place of an image or the like. */
const Texts = z.union([
  z.string().transform((text) => [text]),
  z.array(Part.transform(({ type, text }) => text ?? `[${type.replace(/^\w+_/, '')}]`)),
])

const Item = z.discriminatedUnion('type', [
  z.object({
    type: z.literal(['UserMessage', 'AgentMessage']),
    client_id: z.string().nullish(),
    content: Texts,
  }),
  z.object({ type: z.literal('Plan'), text: z.string() }),
  z.object({
    type: z.literal('CommandExecution'),
    source: z.literal('user_shell'),
    command: z.array(z.string()),
    aggregated_output: z.string().nullish(),
  }),
  z.object({ type: z.literal('SubAgentActivity'), agent_thread_id: z.string() }),
  z.object({ type: z.literal('CollabAgentToolCall'), receiver_thread_ids: z.array(z.string()) }),
])
export type Item = z.infer<typeof Item>

const Call = { call_id: z.string(), name: z.string(), namespace: z.string().nullish() }

const Step = z.discriminatedUnion('type', [
  z.object({ type: z.literal('item_completed'), item: Item }),
  // In place of items, in a rollout of the legacy format.
  z.object({
    type: z.literal(['user_message', 'agent_message']),
    client_id: z.string().nullish(),
    message: z.string(),
  }),
  // A user's message as the model gets it. Most of these are what Codex injects.
  z.object({ type: z.literal('message'), role: z.literal('user'), content: Texts }),
  z.object({ type: z.literal('function_call'), ...Call, arguments: z.string() }),
  z.object({ type: z.literal('custom_tool_call'), ...Call, input: z.string() }),
  z.object({
    type: z.literal(['function_call_output', 'custom_tool_call_output']),
    call_id: z.string(),
    output: Texts,
  }),
  z.object({
    type: z.literal('web_search_call'),
    action: z.object({ query: z.string().optional(), url: z.string().optional() }),
  }),
  z.object({ type: z.literal('turn_aborted') }),
  z.object({ type: z.literal('task_complete'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('token_count'),
    info: z.object({
      last_token_usage: z.object({ total_tokens: z.number() }),
      model_context_window: z.number().nullish(),
    }),
  }),
])
export type Step = z.infer<typeof Step>

const timestamp = z.string().transform(Date.parse).pipe(z.number())

export const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('session_meta'),
    timestamp,
    payload: z.object({
      /** The rollout that a fork or a rewind continues, and how much of it. */
      history_base: z.object({ thread_id: z.string(), end_byte_offset: z.number() }).nullish(),
    }),
  }),
  z.object({ type: z.literal(['event_msg', 'response_item']), timestamp, payload: Step }),
  z.object({ type: z.literal('compacted'), timestamp }),
  z.object({
    type: z.literal('token_usage_record'),
    timestamp,
    payload: z.object({
      turn_id: z.string(),
      response_id: z.string(),
      usage: z.object({
        /** With those of the cache. */
        input_tokens: z.number(),
        cached_input_tokens: z.number().default(0),
        cache_write_input_tokens: z.number().default(0),
        output_tokens: z.number(),
      }),
    }),
  }),
])
export type Line = z.infer<typeof Line>
