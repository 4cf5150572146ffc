import { z } from 'zod'
import { PeerId } from '../peer'
import { MAX_PROMPT_FILE_BYTES, PromptFile, placeOf, switchOf } from './files'
import type { PromptSources } from './sources'

const Path = z.string().max(4096)
/** A draft may be too long to apply, and is still kept. */
export const MAX_DRAFT_LENGTH = 4 * MAX_PROMPT_FILE_BYTES
const Text = z.string().max(MAX_DRAFT_LENGTH, 'is far over the limit of 1 MB')

/** An edit that is not applied yet. `base` is the revision that it began from, or null for a new file. */
export const Draft = z.object({ path: Path, text: Text, base: z.string().nullable() })
export type Draft = z.infer<typeof Draft>

/** It takes effect only while the file's revision is `base`. */
export const PromptChange = z.discriminatedUnion('type', [
  Draft.extend({ type: z.literal('write') }),
  z.object({ type: z.literal('delete'), path: Path, base: z.string() }),
  /** A rename, or a move to another scope or layer. It never replaces a file. */
  z.object({ type: z.literal('move'), path: Path, base: z.string(), to: Path }),
])
export type PromptChange = z.infer<typeof PromptChange>

export const ChangeReport = z.object({
  /** The file on disk, before the change. Null if there is none. */
  disk: PromptFile.nullable(),
  /** That is not the change's `base`, so it cannot be applied, or was not. */
  conflict: z.boolean(),
  /** Every peer whose prompt it changes. */
  peers: z.array(PeerId),
})
export type ChangeReport = z.infer<typeof ChangeReport>

export const Version = z.object({
  id: z.number(),
  at: z.number(),
  /** `found`: written outside Muster, and kept when it was replaced. `discarded`: a draft. */
  origin: z.enum(['applied', 'found', 'discarded']),
})
export type Version = z.infer<typeof Version>

/** The sources as they will be. `changed` is the file now, whose links change with it. */
export function withChange(
  sources: PromptSources,
  change: PromptChange,
  changed = sources.files.find(({ path }) => path === change.path) ?? null,
): PromptSources {
  const { roots, files, off } = sources
  const made = (path: string, text: string): PromptFile[] => {
    const place = placeOf(path, roots)
    if (!place) return []
    const { scope, name } = place
    return [{ path, scope, name, target: path, revision: '', text, problem: null }]
  }
  const own = files.find(({ path }) => path === change.path)
  if (change.type === 'write') {
    const { text } = change
    const written = files.map((file) =>
      file.target === changed?.target && !file.problem ? { ...file, text } : file,
    )
    return { ...sources, files: own ? written : [...written, ...made(change.path, text)] }
  }
  const moved = change.type === 'move' ? made(change.to, changed?.text ?? '') : []
  const kept = files.filter((file) => file !== own && file.target !== change.path)
  // A file that is switched off stays so where it goes.
  const switches = off.flatMap((key) => (own && key === switchOf(own) ? moved.map(switchOf) : key))
  return { ...sources, files: [...kept, ...moved], off: switches }
}
