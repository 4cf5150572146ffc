import { type Draft, withChange } from '#shared/prompt/change'
import { inOrder, type Span } from '#shared/prompt/compose'
import { type PromptFile, placeOf, type Root, type Scope } from '#shared/prompt/files'
import type { PromptSources } from '#shared/prompt/sources'

type Drafts = ReadonlyMap<string, Draft>

/** A path in a scope, with what the disk and the owner each have for it. Either may have nothing. */
export interface Entry {
  path: string
  scope: Scope
  name: string
  disk: PromptFile | null
  draft: Draft | null
}

export function entryAt(
  path: string,
  roots: Root[],
  files: PromptFile[],
  drafts: Drafts,
): Entry | null {
  const disk = files.find((file) => file.path === path) ?? null
  const place = placeOf(path, roots)
  if (!place) return null
  return { path, scope: place.scope, name: place.name, disk, draft: drafts.get(path) ?? null }
}

/** The sources as they would be with every draft applied. */
export function withDrafts(sources: PromptSources, drafts: Drafts): PromptSources {
  return [...drafts.values()].reduce(
    (drafted, draft) => withChange(drafted, { type: 'write', ...draft }),
    sources,
  )
}

/** The files on disk and those that are only drafts, in the order of the prompt. */
export function entriesOf(sources: PromptSources, drafts: Drafts): Entry[] {
  return inOrder(withDrafts(sources, drafts).files).flatMap(
    ({ path }) => entryAt(path, sources.roots, sources.files, drafts) ?? [],
  )
}

export function textOf({ draft, disk }: Entry): string {
  return draft?.text ?? disk?.text ?? ''
}

/** Whether the file has changed on disk since its draft began. */
export function isOvertaken({ draft, disk }: Entry): boolean {
  return draft !== null && draft.base !== (disk?.revision ?? null)
}

export function sourceOf({ file, layer }: Span): string {
  return file?.path ?? layer
}

/** Where a position in the composed text comes from. The gap after a span counts as its end. */
export function originOf(
  { text, spans }: { text: string; spans: Span[] },
  position: number,
): { source: string; offset: number } | null {
  const span = spans.findLast(({ start }) => start <= position)
  if (!span) return null
  const content = span.file ? text.indexOf(' -->\n', span.start) + ' -->\n'.length : span.start
  return { source: sourceOf(span), offset: Math.max(0, Math.min(position, span.end) - content) }
}
