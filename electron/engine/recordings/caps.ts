import type { Settings } from '#shared/settings'

const MB = 1024 * 1024
const DAY_MS = 86_400_000

export interface Caps {
  peerBytes: number
  totalBytes: number
  ageMs: number
}

/** One file of a peer's recording. Its age is that of its oldest moment. */
export interface Segment {
  readonly peer: string
  readonly start: number
  bytes: number
}

export function capsOf(settings: Settings): Caps {
  return {
    peerBytes: settings.recordingPeerMb * MB,
    totalBytes: settings.recordingTotalMb * MB,
    ageMs: settings.recordingDays * DAY_MS,
  }
}

/** A segment is what is dropped at once, so it is kept well under any cap. */
export function segmentBytes({ peerBytes, totalBytes }: Caps): number {
  return Math.min(MB, peerBytes / 4, totalBytes / 4)
}

/** Which of these, given oldest first, must go for the rest to be within the caps. */
export function overCaps(segments: readonly Segment[], caps: Caps, now: number): Segment[] {
  const ofPeer = new Map<string, number>()
  let total = 0
  return segments.toReversed().filter(({ peer, start, bytes }) => {
    const peerBytes = (ofPeer.get(peer) ?? 0) + bytes
    ofPeer.set(peer, peerBytes)
    // What a peer must give up anyway takes nothing from the others.
    if (peerBytes > caps.peerBytes || now - start >= caps.ageMs) return true
    total += bytes
    return total > caps.totalBytes
  })
}
