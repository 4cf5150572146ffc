import { lastSegments } from './paths'
import { PeerName } from './peer'

/** A free name, after the folder where that makes a valid one. */
export function suggestName(folder: string, taken: readonly string[]): string {
  const slug = lastSegments(folder, 1)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^[^a-z]+/, '')
    .slice(0, 28)
    .replace(/-$/, '')
  const stem = PeerName.safeParse(slug).success ? slug : 'peer'
  let name = stem
  for (let number = 2; taken.includes(name); number++) name = `${stem}-${number}`
  return name
}
