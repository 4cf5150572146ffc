import { randomBytes } from 'node:crypto'

/** The prefix says what it names: a peer, a launch, an approval, a rule or a message. */
export function newId(prefix: 'p' | 'l' | 'a' | 'r' | 'm'): string {
  return `${prefix}_${randomBytes(6).toString('hex')}`
}
