import { FileClock, FileX, RefreshCw, RefreshCwOff } from 'lucide-react'
import type { Peer } from '#shared/peer'
import { switchOf } from '#shared/prompt/files'
import { engine } from '../bridge'
import type { PeerAction } from '../peers/actions'
import { chooseSubject, openFile } from '../prompts/store'
import { useFleet } from '../state/fleet'
import { toast, toastError } from '../state/toasts'
import { openDialog } from '../state/view'
import { awaitsReload, isAffected, needsReload } from './marks'

export function reload(peers: Peer[], cancel = false): Promise<unknown> {
  return engine.call('prompt.reload', { peers: peers.map(({ id }) => id), cancel })
}

export function reloadAllAffected(): void {
  const peers = useFleet.getState().peers.filter(needsReload)
  if (peers.length > 0) reload(peers).catch(toastError)
  else toast('confirmation', 'No peer needs a reload.')
}

export function showDrift({ id }: Peer): void {
  openDialog({ type: 'drift', peer: id })
}

/** Opens the first file that keeps the peer's prompt from being composed. */
export function showProblem({ id }: Peer): void {
  engine.call('prompt.open', { peer: id }).then(({ sources: { files, off } }) => {
    const file = files.find((file) => file.problem && !off.includes(switchOf(file)))
    chooseSubject(id)
    if (file) openFile(file.path)
  }, toastError)
}

export const driftActions = {
  showProblem: {
    label: 'Show prompt problem',
    icon: FileX,
    section: 'prompt',
    single: true,
    applies: (peer) => peer.prompt.problem !== null,
    run: ([peer]) => peer && showProblem(peer),
  },
  showDrift: {
    label: 'Show prompt changes…',
    icon: FileClock,
    section: 'prompt',
    single: true,
    applies: isAffected,
    run: ([peer]) => peer && showDrift(peer),
  },
  reload: {
    label: 'Reload',
    icon: RefreshCw,
    section: 'prompt',
    applies: needsReload,
    run: (peers) => void reload(peers).catch(toastError),
  },
  cancelReload: {
    label: 'Cancel reload',
    icon: RefreshCwOff,
    section: 'prompt',
    applies: awaitsReload,
    run: (peers) => void reload(peers, true).catch(toastError),
  },
} satisfies Record<string, PeerAction>
