import {
  FolderInput,
  History,
  type LucideIcon,
  TextCursorInput,
  ToggleLeft,
  ToggleRight,
  Trash2,
} from 'lucide-react'
import type { Peer, PeerConfig } from '#shared/peer'
import { type Root, switchOf } from '#shared/prompt/files'
import { engine } from '../bridge'
import { toast, toastError } from '../state/toasts'
import { openDialog } from '../state/view'
import type { Entry } from './entries'
import { filesIn, openFile, proposeChange, usePrompts } from './store'
import { discardDraft, moveDraft } from './sync'
import { SCOPE_NAMES } from './wording'

export interface FileAction {
  label: string
  icon: LucideIcon
  /** What runs it on a row of the stack. */
  key?: string | undefined
  run(): void
}

export function configure(peer: Peer, changes: Partial<PeerConfig>): void {
  engine.call('peer.update', { peer: peer.id, changes }).catch(toastError)
}

export function isSwitchedOff(entry: Entry, peer: Peer | null): boolean {
  return peer?.promptOff.includes(switchOf(entry)) ?? false
}

export function setSwitch(entry: Entry, peer: Peer, on: boolean): void {
  const others = peer.promptOff.filter((key) => key !== switchOf(entry))
  configure(peer, { promptOff: on ? others : [...others, switchOf(entry)] })
}

export function isTaken(path: string): boolean {
  const prompts = usePrompts.getState()
  return prompts.drafts.has(path) || filesIn(prompts).some((file) => file.path === path)
}

export function moveFile({ path, name, disk, draft }: Entry, to: string): void {
  if (to === path) return
  if (isTaken(to)) toast('error', `That scope has a ${name} already. Rename one of the two first.`)
  else if (disk) proposeChange({ type: 'move', path, base: disk.revision, to })
  else if (draft) {
    moveDraft(draft, to)
    openFile(to)
  }
}

export function discard(path: string): void {
  discardDraft(path)
  toast('confirmation', 'Discarded. History keeps the text.')
}

export function showHistory(entry: Entry): void {
  openDialog({ type: 'prompt-history', path: entry.path })
}

/** The menus and the stack's keys are drawn from these. `roots` go from widest to narrowest. */
export function actionsFor(entry: Entry, roots: Root[], peer: Peer | null): FileAction[] {
  const { path, disk, draft } = entry
  const history = { label: 'History…', icon: History, run: () => showHistory(entry) }
  if (!disk && !draft) return [history]
  const here = roots.findIndex(({ scope }) => scope === entry.scope)
  const moves = roots.map(({ scope, dir }, index) => ({
    label: `Move to ${SCOPE_NAMES[scope]}…`,
    icon: FolderInput,
    key: { [here - 1]: 'Alt+ArrowUp', [here + 1]: 'Alt+ArrowDown' }[index],
    run: () => moveFile(entry, `${dir}/${entry.name}`),
  }))
  const off = isSwitchedOff(entry, peer)
  const switches = (peer ? [peer] : []).map((one) => ({
    label: `Switch ${off ? 'on' : 'off'} for ${one.name}`,
    icon: off ? ToggleRight : ToggleLeft,
    key: ' ',
    run: () => setSwitch(entry, one, off),
  }))
  return [
    ...(here < 0 ? [] : [...switches, ...moves.toSpliced(here, 1)]),
    {
      label: 'Rename…',
      icon: TextCursorInput,
      key: 'F2',
      run: () => openDialog({ type: 'prompt-name', renamed: path }),
    },
    history,
    {
      label: 'Delete…',
      icon: Trash2,
      key: 'Delete',
      run: () =>
        disk ? proposeChange({ type: 'delete', path, base: disk.revision }) : discard(path),
    },
  ]
}
