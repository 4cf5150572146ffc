import { join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { clock } from '#shared/time/clock'
import { attempt } from '../attempt'
import { sizeOf } from '../files'
import { readJsonLines } from '../json-lines'
import { watchPath } from '../watch'
import type { ToolCall } from './spool'

/** A call that waits, and its result, are at the end. Claude repeats an input up to twice in the result. */
const TAIL = { bytes: 256 * 1024, inputs: 3 }
/** A file's time comes from a coarser clock than Claude's. Nobody answers this quickly. */
const CLOCK_SLACK_MS = 20
/** Claude hands these to a hook as absolute paths, and records them as the model gave them. */
const PATH_FIELDS = ['file_path', 'notebook_path', 'path']

const Use = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
})
const Result = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  is_error: z.boolean().optional(),
})
const Line = z.object({
  type: z.enum(['user', 'assistant']),
  timestamp: z.string().transform(Date.parse).pipe(z.number()),
  message: z.object({ content: z.array(z.union([Use, Result]).nullable().catch(null)) }),
  permissionDecision: z.object({ decision: z.string(), source: z.string().default('') }).nullish(),
})

/** A tool call as the transcript has it. */
interface Recorded {
  tool: string
  input: Record<string, unknown>
  /** Null until it has a result. `ran` is false for one that was refused. */
  end: { at: number; ran: boolean; byPerson: boolean } | null
}

export interface Request {
  call: ToolCall
  at: number
  /** Its dialog has gone, and its hook was left running. */
  abandoned: boolean
}

function callsIn(records: readonly { value: unknown }[]): Recorded[] {
  const calls = new Map<string, Recorded>()
  for (const line of records.flatMap(({ value }) => Line.safeParse(value).data ?? [])) {
    const accepted = line.permissionDecision?.decision === 'accept'
    const byPerson = accepted && line.permissionDecision?.source.startsWith('user') === true
    for (const block of line.message.content) {
      if (block?.type === 'tool_use')
        calls.set(block.id, { tool: block.name, input: block.input, end: null })
      if (block?.type !== 'tool_result') continue
      const call = calls.get(block.tool_use_id)
      if (call) call.end = { at: line.timestamp, ran: accepted || !block.is_error, byPerson }
    }
  }
  return [...calls.values()]
}

function isSame(call: ToolCall, tool: string, input: Recorded['input']): boolean {
  const normal = (fields: Recorded['input']): object => {
    const paths = PATH_FIELDS.flatMap((field) => {
      const path = fields[field]
      return typeof path === 'string' ? [[field, resolve(call.cwd, path)]] : []
    })
    return { ...fields, ...Object.fromEntries(paths) }
  }
  return call.tool_name === tool && isDeepStrictEqual(normal(call.tool_input), normal(input))
}

/**
 * Whether the tool of a request has run. A request names no call, so its input must. `open` are all
 * the requests of this transcript, oldest first.
 */
function hasRun(request: Request, open: Request[], calls: Recorded[]): boolean {
  const { call, at, abandoned } = request
  const ranSince = ({ end }: Recorded): boolean =>
    end?.ran === true && clock.compare(end.at - CLOCK_SLACK_MS, at) > 0
  const same = calls.filter(({ tool, input }) => isSame(call, tool, input))
  // A hook of the user's own may have rewritten the input.
  if (same.length === 0) {
    const allowed = calls.filter(({ tool, end }) => tool === call.tool_name && end?.byPerson)
    return abandoned && allowed.some(ranSince)
  }
  // Of requests that are alike, the newest stay open for as many calls as have no result.
  const later = open.slice(open.indexOf(request))
  const alike = later.filter((other) => isSame(call, other.call.tool_name, other.call.tool_input))
  const unfinished = same.filter(({ end }) => !end)
  return same.some(ranSince) && (abandoned || alike.length > unfinished.length)
}

function transcriptOf({ transcript_path: main, agent_id: agent }: ToolCall): string | null {
  if (!main || !agent) return main ?? null
  return join(main.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent}.jsonl`)
}

interface Followed {
  stop: (() => void) | null
  size: number
  calls: Recorded[]
}

/**
 * Follows the transcripts of open requests, and no other. A hook after each tool would tell the same,
 * but Claude would then wait for a shell at every call, asked about or not.
 */
export class ToolRuns {
  readonly #followed = new Map<string, Followed>()
  readonly #changed: () => void

  constructor(changed: () => void) {
    this.#changed = changed
  }

  /** Those of all the open requests, oldest first, whose tools have run. */
  among<T extends Request>(open: T[]): T[] {
    const paths = new Set(open.flatMap(({ call }) => transcriptOf(call) ?? []))
    for (const [path, { stop }] of this.#followed) {
      if (paths.has(path)) continue
      stop?.()
      this.#followed.delete(path)
    }
    return [...paths].flatMap((path) => {
      const own = open.filter(({ call }) => transcriptOf(call) === path)
      const calls = this.#read(path, own)
      return own.filter((request) => hasRun(request, own, calls))
    })
  }

  close(): void {
    this.among([])
  }

  #read(path: string, requests: Request[]): Recorded[] {
    const followed = this.#followed.get(path) ?? { stop: null, size: 0, calls: [] }
    this.#followed.set(path, followed)
    // Before a conversation's first lines are written there is no file, and a later look tries again.
    followed.stop ??= attempt(() => watchPath(path, () => this.#changed()))
    const size = sizeOf(path)
    if (size === followed.size) return followed.calls
    const inputs = Buffer.byteLength(JSON.stringify(requests.map(({ call }) => call.tool_input)))
    const from = Math.max(0, size - TAIL.bytes - TAIL.inputs * inputs)
    followed.size = size
    followed.calls = callsIn(attempt(() => readJsonLines(path, from))?.records ?? [])
    return followed.calls
  }
}
