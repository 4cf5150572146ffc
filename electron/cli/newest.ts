import { Option } from 'commander'
import { parseCount } from './arguments'
import type { JsonOption } from './output'

/** A screenful. Programs get everything. */
const SHOWN_TO_PEOPLE = 50

export interface LimitOption extends JsonOption {
  limit?: number
}

export function limitOption(): Option {
  const description = `the newest so many (${SHOWN_TO_PEOPLE}; with --json, all)`
  return new Option('--limit <count>', description).argParser(parseCount)
}

/** As many as are wanted, oldest first, of a list whose pages come newest first. */
export async function newest<T>(
  options: LimitOption,
  pageAfter: (last: T | undefined) => Promise<{ items: T[]; more: boolean }>,
): Promise<T[]> {
  const limit = options.limit ?? (options.json ? Number.POSITIVE_INFINITY : SHOWN_TO_PEOPLE)
  const found: T[] = []
  for (let more = true; more && found.length < limit; ) {
    const page = await pageAfter(found.at(-1))
    found.push(...page.items)
    more = page.more
  }
  return found.slice(0, limit).reverse()
}
