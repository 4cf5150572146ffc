import { z } from 'zod'
import type { Entry } from '#shared/history'
import { COMPACTED, inputText, type Spending } from '../transcripts'
import { Failure, INTERRUPTED } from './api'
import { asWritten } from './plugin/gating'

// What the messages and parts in OpenCode's store come to.

export const StoredMessage = z.object({
  role: z.string(),
  time: z.object({ created: z.number(), completed: z.number().optional() }),
  /** True on the reply that is a compaction. */
  summary: z.unknown().optional(),
  error: Failure.optional(),
  cost: z.number().optional(),
  tokens: z
    .object({
      input: z.number(),
      output: z.number(),
      reasoning: z.number(),
      cache: z.object({ read: z.number(), write: z.number() }),
    })
    .optional(),
})
export type StoredMessage = z.infer<typeof StoredMessage>

const Span = z.object({ start: z.number(), end: z.number().optional() })

/** The kinds that have something to read. */
export const StoredPart = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('text'),
    text: z.string(),
    synthetic: z.boolean().optional(),
    time: Span.optional(),
  }),
  z.object({
    type: z.literal('tool'),
    tool: z.string(),
    state: z.object({
      status: z.string(),
      input: z.record(z.string(), z.unknown()),
      output: z.string().optional(),
      error: z.string().optional(),
      time: Span.optional(),
    }),
  }),
  z.object({ type: z.literal('subtask'), prompt: z.string() }),
])
export type StoredPart = z.infer<typeof StoredPart>

export function partEntries(key: string, part: StoredPart, message: StoredMessage): Entry[] {
  const { role, time, summary } = message
  if (part.type === 'subtask') {
    return [{ key, at: time.created, kind: 'prompt', tool: null, text: part.prompt }]
  }
  if (part.type === 'text') {
    if (part.synthetic || summary === true || !part.text.trim()) return []
    const kind = role === 'user' ? 'prompt' : 'reply'
    return [{ key, at: part.time?.start ?? time.created, kind, tool: null, text: part.text }]
  }
  const { tool, state } = part
  // Its input is still streaming.
  if (!state.time) return []
  const { start, end } = state.time
  const call: Entry = { key, at: start, kind: 'call', tool, text: callText(tool, state.input) }
  if (end === undefined) return [call]
  const text = state.error ?? state.output ?? ''
  return [call, { key: `${key}/result`, at: end, kind: 'result', tool, text }]
}

function callText(tool: string, input: Record<string, unknown>): string {
  if (tool === 'bash' && typeof input.command === 'string') return asWritten(input.command)
  return inputText(input)
}

/** How a request ended, if not with an ordinary reply. */
export function endingOf(key: string, { time, error, summary }: StoredMessage): Entry[] {
  if (time.completed === undefined || !(error || summary === true)) return []
  const failure =
    error?.name === INTERRUPTED ? 'Interrupted.' : (error?.data?.message ?? error?.name)
  const text = failure ?? COMPACTED
  return [{ key, at: time.completed, kind: 'note', tool: null, text }]
}

export function spendingOf({ time, tokens, cost }: StoredMessage): Spending | null {
  if (time.completed === undefined || !tokens) return null
  const { input, output, reasoning, cache } = tokens
  const total = input + output + reasoning + cache.read + cache.write
  if (total === 0) return null
  return {
    // A fork copies messages under new ids, and keeps these.
    key: `${time.created}-${time.completed}-${total}`,
    at: time.completed,
    input,
    output: output + reasoning,
    cacheRead: cache.read,
    cacheWrite: cache.write,
    cost: cost ?? null,
  }
}
