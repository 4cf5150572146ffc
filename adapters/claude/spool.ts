import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { parseBoundedJson } from '#shared/json'
import { Refusal } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import { readRecordFile } from '../bounded-input'

export const EVENTS_DIR = 'events'
export const ASKS_DIR = 'asks'
/** A file for each message that was typed in and has no receipt, named by its id. */
export const TYPED_DIR = 'typed'

/** One request of these tools is open at a time, and its input is rewritten by the answer. */
export const ANSWER_REWRITES = ['AskUserQuestion', 'ExitPlanMode']

/** The owner can change this in the pane. */
const mode = { permission_mode: z.string().optional() }

export const ToolCall = z.object({
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
  cwd: z.string(),
  transcript_path: z.string().optional(),
  /** Set when a subagent makes the call. */
  agent_id: z.string().optional(),
  agent_type: z.string().optional(),
  permission_suggestions: z.array(z.unknown()).optional(),
  ...mode,
})
export type ToolCall = z.infer<typeof ToolCall>

export const SessionStart = z.object({
  hook_event_name: z.literal('SessionStart'),
  session_id: z.string(),
  transcript_path: z.string(),
  source: z.string(),
})
export type SessionStart = z.infer<typeof SessionStart>

const StopFailure = z.object({
  hook_event_name: z.literal('StopFailure'),
  transcript_path: z.string(),
  agent_id: z.string().optional(),
  error: z.string().default('unknown'),
  last_assistant_message: z.string().default(''),
})
export type StopFailure = z.infer<typeof StopFailure>

/** The status line's input, which `hook.sh` files among the events. */
const Reading = z.object({
  hook_event_name: z.undefined().optional(),
  session_id: z.string(),
  cost: z.object({ total_cost_usd: z.number() }),
  context_window: z.object({ context_window_size: z.number() }).nullish(),
})
export type Reading = z.infer<typeof Reading>

export const HookEvent = z.discriminatedUnion('hook_event_name', [
  SessionStart,
  z.object({
    hook_event_name: z.literal('UserPromptSubmit'),
    session_id: z.string(),
    transcript_path: z.string(),
    prompt: z.string(),
    ...mode,
  }),
  z.object({
    hook_event_name: z.literal('Stop'),
    last_assistant_message: z.string().optional(),
    background_tasks: z.array(z.unknown()).default([]),
    ...mode,
  }),
  StopFailure,
  Reading,
  // A launch by an earlier release has both hooks for every tool.
  ToolCall.extend({ hook_event_name: z.enum(['PostToolUse', 'PostToolUseFailure']) }),
])
export type HookEvent = z.infer<typeof HookEvent>

/** A file that `hook.sh` wrote, named by the hook's pid and a number. */
export interface Spooled {
  key: string
  path: string
  at: number
}

/** Oldest first. A file still being written has a leading dot. */
export function listSpool(dir: string): Spooled[] {
  const files: Spooled[] = []
  for (const key of readdirSync(dir)) {
    const path = join(dir, key)
    const stats = /^\d+\.\d+$/.test(key) && statSync(path, { throwIfNoEntry: false })
    if (stats) files.push({ key, path, at: stats.mtimeMs })
  }
  return files.sort((a, b) => clock.compare(a.at, b.at))
}

/** Null for a file that is gone, half written, past a limit, or of a shape that we do not know. */
export function readJson<T>(path: string, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(parseBoundedJson(readRecordFile(path)))
  } catch (error) {
    if (error instanceof Refusal)
      console.error(`A file from Claude Code is passed over. ${error.message}`)
    return null
  }
}
