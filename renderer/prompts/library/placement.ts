import type { PromptChange } from '#shared/prompt/change'
import type { PromptSources } from '#shared/prompt/sources'
import { engine } from '../../bridge'
import { hostOfPeer } from '../../state/reach'
import { toastError } from '../../state/toasts'
import { openDialog } from '../../state/view'
import { type Entry, textOf } from '../entries'
import { proposeChange, usePrompts } from '../store'

interface Placement {
  change: PromptChange
  /** What has that name there already. */
  occupant: 'none' | 'same' | 'other'
}

/** A copy in the narrowest of the scopes: a peer's own, or the global one where that is all. */
export function placementOf(text: string, name: string, sources: PromptSources): Placement {
  const path = `${sources.roots.at(-1)?.dir}/${name}`
  const disk = sources.files.find((file) => file.path === path)
  const change: PromptChange = { type: 'write', path, text, base: disk?.revision ?? null }
  if (disk?.text === text) return { change, occupant: 'same' }
  return { change, occupant: disk || usePrompts.getState().drafts.has(path) ? 'other' : 'none' }
}

export function isUsable(entry: Entry): boolean {
  return textOf(entry) !== ''
}

/** Asks whom the text is for, and under which name. `peer` is null for the global scope. */
export function askWhere({ path }: Entry, peer: string | null): void {
  openDialog({ type: 'library-use', path, peer })
}

/** Goes straight to the preview, unless the name is taken. */
export function offerTo(entry: Entry, peer: string | null): void {
  engine.call('prompt.open', { peer }).then(({ sources }) => {
    const { change, occupant } = placementOf(textOf(entry), entry.name, sources)
    if (occupant === 'none') proposeChange(change, hostOfPeer(peer))
    else askWhere(entry, peer)
  }, toastError)
}
