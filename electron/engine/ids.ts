import { randomBytes } from 'node:crypto'

/** Peer, launch, approval, rule, message, batch, guest, review, device, schedule, transcription, host, job. */
type Prefix = 'p' | 'l' | 'a' | 'r' | 'm' | 'b' | 'g' | 'v' | 'd' | 's' | 't' | 'h' | 'j'

export function newId(prefix: Prefix): string {
  return `${prefix}_${randomBytes(6).toString('hex')}`
}
