import { z } from 'zod'
import { Tier } from './tier'
import { filled, Name, word } from './words'

export const MAX_ITEMS = 20
const MAX_COMMAND_CHARS = 4000
const MAX_PROMPT_CHARS = 20_000

export const Hook = z.strictObject({
  kind: z.literal('hook'),
  name: Name,
  /** As the runtime names it. */
  event: z.string().regex(/^[A-Z][A-Za-z]{1,39}$/, 'give an event such as PreToolUse'),
  /** A pattern for the tool's name, or whatever else the event is about. Empty matches all. */
  matcher: word(200).default(''),
  /** Run by `sh`, with the event as JSON on its standard input. */
  command: filled(MAX_COMMAND_CHARS),
})
export type Hook = z.infer<typeof Hook>

const Subagent = z.strictObject({
  kind: z.literal('subagent'),
  name: Name.refine((name) => !Tier.safeParse(name).success, 'a tier has that name'),
  /** When to use it. */
  description: filled(500),
  prompt: filled(MAX_PROMPT_CHARS),
  /** Null runs it on the peer's own model. */
  tier: Tier.nullable().default(null),
})

/** What the library holds beside texts. A peer that opts in keeps a copy. */
export const LibraryItem = z.discriminatedUnion('kind', [Hook, Subagent], {
  error: 'give "hook" or "subagent"',
})
export type LibraryItem = z.infer<typeof LibraryItem>

export const ItemShelf = z.object({
  dir: z.string(),
  items: z.array(LibraryItem),
  /** Files that are no item, and why. */
  broken: z.array(z.object({ name: z.string(), problem: z.string() })),
})
export type ItemShelf = z.infer<typeof ItemShelf>

export function describeItem(item: LibraryItem): string {
  if (item.kind === 'subagent') return `${item.tier ?? 'its own model'}: ${item.description}`
  return `${item.event}${item.matcher && ` (${item.matcher})`}: ${item.command}`
}
