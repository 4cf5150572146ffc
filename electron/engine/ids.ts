import { randomBytes } from 'node:crypto'

/** The prefix says what it names: peer, launch, approval, rule, message, batch, guest or review. */
export function newId(prefix: 'p' | 'l' | 'a' | 'r' | 'm' | 'b' | 'g' | 'v'): string {
  return `${prefix}_${randomBytes(6).toString('hex')}`
}
