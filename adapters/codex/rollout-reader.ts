import { z } from 'zod'
import type { Entry } from '#shared/history'
import { parseJson } from '#shared/json'
import { COMPACTED, type Spending, type TranscriptBatch } from '../transcripts'
import { readableCall, readableResult } from './readable'
import type { Item, Line, Step } from './rollout-lines'

export type Saying = Omit<Entry, 'key' | 'at'>

/** What one line of a rollout adds. */
export interface Reading {
  sayings?: Saying[]
  spending?: Spending
  context?: TranscriptBatch['context']
  /** Threads that it starts or talks to. */
  agents?: string[]
}

const Spawned = z.object({ agent_id: z.string() })

const says = (kind: Entry['kind'], text: string, tool: string | null = null): Saying[] =>
  text.trim() || kind === 'call' ? [{ kind, tool, text }] : []

/** `calls` holds the tool of each call that awaits its result, which does not name it. */
export function readLine(line: Line, calls: Map<string, string>): Reading {
  switch (line.type) {
    case 'session_meta':
      return {}
    case 'compacted':
      return { sayings: says('note', COMPACTED) }
    case 'token_usage_record': {
      const { turn_id, response_id, usage } = line.payload
      const [cacheRead, cacheWrite] = [usage.cached_input_tokens, usage.cache_write_input_tokens]
      const input = Math.max(0, usage.input_tokens - cacheRead - cacheWrite)
      const spent = { input, output: usage.output_tokens, cacheRead, cacheWrite, cost: null }
      return { spending: { key: `${turn_id}/${response_id}`, at: line.timestamp, ...spent } }
    }
    default:
      return readStep(line.payload, calls)
  }
}

function readStep(step: Step, calls: Map<string, string>): Reading {
  switch (step.type) {
    case 'item_completed':
      return readItem(step.item)
    case 'user_message':
      return { sayings: says('prompt', step.message) }
    case 'agent_message':
      return { sayings: says('reply', step.message) }
    case 'message':
      return {}
    case 'function_call':
    case 'custom_tool_call': {
      const name = step.namespace?.startsWith('mcp__')
        ? `${step.namespace}.${step.name}`
        : step.name
      const { tool, text } = readableCall(name, 'input' in step ? step.input : step.arguments)
      calls.set(step.call_id, tool)
      return { sayings: says('call', text, tool) }
    }
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const [tool, text] = [calls.get(step.call_id), readableResult(step.output)]
      calls.delete(step.call_id)
      // The legacy format names a subagent nowhere else.
      const spawned = tool === 'spawn_agent' ? Spawned.safeParse(parseJson(text)).data : null
      return { sayings: says('result', text, tool), agents: spawned ? [spawned.agent_id] : [] }
    }
    case 'web_search_call':
      return { sayings: says('call', step.action.query ?? step.action.url ?? '', 'web_search') }
    case 'turn_aborted':
      return { sayings: says('note', 'The turn was interrupted.') }
    case 'task_complete':
      return { sayings: says('note', step.error.message) }
    case 'token_count': {
      // It is repeated when no request was made, so it is never counted as spent.
      const { last_token_usage: last, model_context_window: window = null } = step.info
      return { context: { tokens: last.total_tokens, window } }
    }
  }
}

function readItem(item: Item): Reading {
  switch (item.type) {
    case 'UserMessage':
      return { sayings: says('prompt', item.content.join('\n')) }
    case 'AgentMessage':
      return { sayings: says('reply', item.content.join('')) }
    case 'Plan':
      return { sayings: says('reply', item.text) }
    case 'CommandExecution': {
      const command = says('prompt', `!${item.command.at(-1)}`)
      const output = says('result', item.aggregated_output?.trimEnd() ?? '', 'shell')
      return { sayings: [...command, ...output] }
    }
    case 'SubAgentActivity':
      return { agents: [item.agent_thread_id] }
    case 'CollabAgentToolCall':
      return { agents: item.receiver_thread_ids }
  }
}
