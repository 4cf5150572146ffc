import { z } from 'zod'
import type { Client } from '../protocol/client'
import type { Absence } from './absence'
import { type Clip, cutClip, type Span } from './clip'
import { decodeRecords, type TapeRecord } from './records'

/** How far a replay reaches to each side of its moment, unless more or less is asked for. */
export const REACH_MS = 5 * 60_000

interface Listed {
  start: number
  bytes: number
}

/**
 * Fetches a peer's recording of a span. The engine only hands over bytes, so the work of reading
 * them is the client's. Past `budget` bytes, the parts farthest from the moment are left out.
 */
export async function loadClip(
  engine: Pick<Client, 'call'>,
  peer: string,
  span: Span,
  budget = Number.POSITIVE_INFINITY,
): Promise<Clip | Absence> {
  const { segments, absence } = await engine.call('recording.find', { peer, ...span })
  // Mail that wakes a peer is sent while it does not run, and what follows is worth seeing.
  if (absence && absence !== 'not-running') return absence
  const records: TapeRecord[][] = []
  for (const { start, bytes } of nearest(segments, span.at, budget)) {
    const segment = new Uint8Array(bytes)
    let offset = 0
    while (offset < bytes) {
      const { base64 } = await engine.call('recording.read', { peer, start, offset })
      const piece = z.util.base64ToUint8Array(base64).subarray(0, bytes - offset)
      if (piece.length === 0) break
      segment.set(piece, offset)
      offset += piece.length
    }
    records.push(Array.from(decodeRecords(segment.subarray(0, offset)), ([record]) => record))
  }
  return cutClip(records.flat(), span) ?? absence ?? 'dropped'
}

/** The segment of the moment, and its neighbours on both sides as far as the budget goes. */
export function nearest(segments: Listed[], at: number, budget: number): Listed[] {
  const centre = Math.max(
    segments.findLastIndex(({ start }) => start <= at),
    0,
  )
  let [first, end] = [centre, centre + 1]
  let left = budget - (segments[centre]?.bytes ?? 0)
  const affords = (segment: Listed | undefined): boolean => {
    if (!segment || segment.bytes > left) return false
    left -= segment.bytes
    return true
  }
  for (let count = 0; count < end - first; ) {
    count = end - first
    if (affords(segments[first - 1])) first--
    if (affords(segments[end])) end++
  }
  return segments.slice(first, end)
}
