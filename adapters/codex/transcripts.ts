import { z } from 'zod'
import { parseJson } from '#shared/json'
import { BATCH_BYTES, firstRecord, omission, readJsonLines } from '../json-lines'
import type { TranscriptBatch, Transcripts } from '../transcripts'
import { codexHome, homeOf, type Rollout, rolloutsSince } from './rollout-files'
import { Line } from './rollout-lines'
import { readLine, type Saying } from './rollout-reader'

/** A call that a crash cut off never gets its result. */
const MAX_OPEN_CALLS = 100

const REWOUND: Saying = { kind: 'note', tool: null, text: 'The conversation was rewound.' }

const Cursor = z
  .object({
    /** How far each rollout has been read, by its id. */
    offsets: z.record(z.string(), z.number()),
    subagents: z.array(z.string()),
    calls: z.array(z.tuple([z.string(), z.string()])),
  })
  .catch(() => ({ offsets: {}, subagents: [], calls: [] }))

/** Of a fork's inheritance only the words count, and of a subagent only what it spends. */
type Part = Rollout & { role: 'inherited' | 'own' | 'subagent'; end: number }

/** `batchBytes` is how much one read takes on, give or take a line. */
export function transcriptsInBatchesOf(batchBytes: number): Transcripts {
  return {
    read({ conversation: { id, transcript }, env }, from) {
      const home = homeOf(transcript) ?? codexHome(env)
      const rollouts = rolloutsSince(home, id)
      const own = rollouts.filter(({ thread }) => thread === id)
      const [first] = own
      if (!first) return null
      const batch = new Batch(from, batchBytes)
      for (const part of batch.hasBegun(first) ? [] : inheritance(home, first)) batch.read(part)
      for (const rollout of own) batch.read({ ...rollout, role: 'own', end: Infinity })
      // The set grows on the way, by the subagents' own.
      for (const agent of batch.subagents) {
        for (const rollout of rollouts.filter(({ thread }) => thread === agent && thread !== id)) {
          batch.read({ ...rollout, role: 'subagent', end: Infinity })
        }
      }
      return batch.finish()
    },
  }
}

export const transcripts = transcriptsInBatchesOf(BATCH_BYTES)

/** What a fork began with, which stays in the rollouts that it was forked from. Oldest first. */
function inheritance(home: string, { id, path }: Rollout, heirs: string[] = []): Part[] {
  const head = Line.safeParse(firstRecord(path)).data
  const base = head?.type === 'session_meta' ? head.payload.history_base : null
  if (!base || [id, ...heirs].includes(base.thread_id)) return []
  const rollout = rolloutsSince(home, base.thread_id).find((other) => other.id === base.thread_id)
  if (!rollout) return []
  return [
    ...inheritance(home, rollout, [id, ...heirs]),
    { ...rollout, role: 'inherited', end: base.end_byte_offset },
  ]
}

/** Gathers what is new in one rollout after another, until it has had its fill. */
class Batch {
  readonly subagents: Set<string>
  readonly #offsets: Record<string, number>
  readonly #calls: Map<string, string>
  readonly #found: Omit<TranscriptBatch, 'cursor'> = {
    entries: [],
    spendings: [],
    context: null,
    more: false,
  }
  #room: number

  constructor(cursor: string | null, room: number) {
    const { offsets, subagents, calls } = Cursor.parse(parseJson(cursor ?? ''))
    this.#offsets = offsets
    this.subagents = new Set(subagents)
    this.#calls = new Map(calls)
    this.#room = room
  }

  hasBegun({ id }: Rollout): boolean {
    return Boolean(this.#offsets[id])
  }

  read(part: Part): void {
    const from = this.#offsets[part.id] ?? 0
    this.#found.more ||= this.#room <= 0
    if (this.#found.more || from >= part.end) return
    const lines = readJsonLines(part.path, from, this.#room)
    if (!lines) return
    for (const { offset, value } of lines.records) {
      const line = offset < part.end && Line.safeParse(value).data
      if (line) this.#take(part, offset, line)
    }
    for (const { offset, reason } of part.role === 'own' ? lines.refused : []) {
      const at = this.#found.entries.at(-1)?.at
      this.#found.entries.push(omission(`${part.id.slice(-12)}:${offset}`, reason, at))
    }
    this.#offsets[part.id] = lines.end
    this.#room -= Math.max(0, lines.end - from)
    this.#found.more = lines.more
  }

  finish(): TranscriptBatch {
    const cursor = {
      offsets: this.#offsets,
      subagents: [...this.subagents],
      calls: [...this.#calls].slice(-MAX_OPEN_CALLS),
    }
    return { ...this.#found, cursor: JSON.stringify(cursor) }
  }

  #take({ id, thread, role }: Part, offset: number, line: Line): void {
    const { sayings = [], spending, context, agents = [] } = readLine(line, this.#calls)
    if (role !== 'inherited') {
      if (spending) this.#found.spendings.push(spending)
      for (const agent of agents) this.subagents.add(agent)
    }
    if (role === 'subagent') return
    this.#found.context = context ?? this.#found.context
    const rewound = role === 'own' && id !== thread && offset === 0
    for (const [index, saying] of (rewound ? [REWOUND] : sayings).entries()) {
      const key = `${id.slice(-12)}:${offset}:${index}`
      this.#found.entries.push({ key, at: line.timestamp, ...saying })
    }
  }
}
