import { create } from 'zustand'
import { LOCAL_HOST, type Peer } from '#shared/peer'
import type { Draft, PromptChange } from '#shared/prompt/change'
import type { PromptFile, Root, Scope } from '#shared/prompt/files'
import type { Result } from '#shared/protocol/commands'
import { peerIn, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { openDialog, showTab } from '../state/view'
import { type Entry, entryAt } from './entries'

/** A prompt as it is on disk. `peer` is null for the global scope alone. */
export type Opened = Result<'prompt.open'> & { peer: string | null }

/** The composer's copy of what the engine knows. `sync.ts` keeps it fresh while the tab shows. */
interface Prompts {
  /** After another subject is chosen, the last one stays until the new one is read. */
  opened: Opened | null
  /** The subject's. The library and the drafts are that machine's too. */
  host: string
  library: Result<'library.list'> | null
  /** Of every scope and the library, by path. */
  drafts: ReadonlyMap<string, Draft>
  /** Where the editor is to put its cursor, until it has. */
  caret: number | null
  failure: string | null
}

export const usePrompts = create<Prompts>(() => ({
  opened: null,
  host: LOCAL_HOST,
  library: null,
  drafts: new Map(),
  caret: null,
  failure: null,
}))

/** The peer whose prompt is shown, or null for the global scope. */
export function useSubject(): Peer | null {
  const id = usePrompts((prompts) => prompts.opened?.peer ?? null)
  return useFleet((fleet) => peerIn(fleet, id) ?? null)
}

/** Shows a peer's prompt, or with null the global scope. */
export function chooseSubject(peer: string | null): void {
  useLayout.setState({ promptPeer: peer })
  showTab('prompts')
}

/** What the editor shows: the path of a file, or the name of a generated layer. */
export function useOpenSource(): string | null {
  return useLayout((layout) => layout.promptSource)
}

/** Shows a file of the subject or of the library. With a `caret`, the editor takes the keyboard. */
export function openFile(path: string, caret: number | null = null): void {
  useLayout.setState({ promptSource: path })
  usePrompts.setState({ caret })
}

/** Asks for a name, and opens the new file as a draft. The default is the narrowest scope. */
export function newFile(scope?: Scope): void {
  showTab('prompts')
  openDialog({ type: 'prompt-name', scope })
}

/** Shows what a change would do, and applies it if the owner agrees. Works from any tab. */
export function proposeChange(change: PromptChange, host = usePrompts.getState().host): void {
  openDialog({ type: 'prompt-change', change, host })
}

/** The subject's scopes, and the library. */
export function rootsIn({ opened, library }: Pick<Prompts, 'opened' | 'library'>): Root[] {
  const roots = opened?.sources.roots ?? []
  return library ? [...roots, { scope: 'library', dir: library.dir }] : roots
}

/** The files that those hold on disk. */
export function filesIn({ opened, library }: Pick<Prompts, 'opened' | 'library'>): PromptFile[] {
  return [...(opened?.sources.files ?? []), ...(library?.files ?? [])]
}

/** A file of the subject or of the library, whether or not it exists. */
export function useEntry(path: string | null | undefined): Entry | null {
  const prompts = usePrompts()
  return path ? entryAt(path, rootsIn(prompts), filesIn(prompts), prompts.drafts) : null
}
