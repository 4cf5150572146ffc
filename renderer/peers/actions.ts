import {
  ArrowDown,
  ArrowUp,
  Bell,
  BellOff,
  Copy,
  Eraser,
  FileDiff,
  FoldVertical,
  GitCompareArrows,
  Hand,
  Layers,
  type LucideIcon,
  Maximize2,
  MessageSquarePlus,
  Moon,
  Pin,
  PinOff,
  Play,
  RotateCw,
  Send,
  SlidersHorizontal,
  Square,
  SquareTerminal,
  TextCursorInput,
  Trash2,
  Unplug,
} from 'lucide-react'
import { isMidTurn, isRunning, type Peer } from '#shared/peer'
import { isRefusal, messageOf } from '#shared/refusal'
import type { Control, Runtime } from '#shared/runtime'
import { countOf } from '#shared/wording'
import { engine } from '../bridge'
import { changesAction } from '../changes/actions'
import { conversationAction } from '../conversation/actions'
import { driftActions } from '../drift/actions'
import { chooseSubject } from '../prompts/store'
import { reviewAction } from '../review/actions'
import { runtimeIn, useFleet } from '../state/fleet'
import { toast } from '../state/toasts'
import { openDialog, zoomIn } from '../state/view'
import { stepOrder, stepTarget } from './reorder'

/** One thing to do to peers. Menus, the palette and the selection bar are all drawn from these. */
export interface PeerAction {
  label: string
  icon: LucideIcon
  /** More words by which the palette finds it. */
  holds?: string
  section: 'open' | 'session' | 'process' | 'prompt' | 'arrange' | 'remove'
  /** Offered for one peer only, not for a selection. */
  single?: boolean
  applies(peer: Peer, runtime: Runtime | undefined): boolean
  run(peers: Peer[]): void
}

type Run = PeerAction['run']

/** The peer runs and waits at a dialog, which the window shows by itself. That is no failure. */
export function waitsForOwner(error: unknown): boolean {
  return isRefusal(error, 'needs-you')
}

export function nameOf(peers: Peer[]): string {
  const [first] = peers
  return first && peers.length === 1 ? first.name : countOf(peers.length, 'peer')
}

/** Acts on each peer at once, so that one refusal does not hold up the others. */
function each(act: (peer: Peer) => Promise<unknown>): Run {
  return (peers) => {
    for (const peer of peers) {
      act(peer).catch((error: unknown) => {
        const message = messageOf(error)
        toast('error', message.includes(peer.name) ? message : `${peer.name}: ${message}`)
      })
    }
  }
}

function launch(name: 'peer.start' | 'peer.restart', peer: Peer, fresh = false): Promise<unknown> {
  return engine.call(name, { peer: peer.id, fresh }).catch((error: unknown) => {
    if (!waitsForOwner(error)) throw error
  })
}

function one(act: (peer: Peer) => void): Pick<PeerAction, 'single' | 'run'> {
  return { single: true, run: ([peer]) => peer && act(peer) }
}

function confirmed(title: (name: string) => string, verb: string, loss: string, run: Run): Run {
  return (peers) =>
    openDialog({
      type: 'confirm',
      title: title(nameOf(peers)),
      consequence: peers.length > 1 ? `${peers.map(({ name }) => name).join(', ')}\n${loss}` : loss,
      verb,
      proceed: () => run(peers),
    })
}

/** Ending a process loses nothing between turns, so it asks only in the middle of one. */
function confirmedIfBusy(verb: string, run: Run): Run {
  const loss = 'The turn in progress is cut short. The conversation is kept.'
  const ask = confirmed((name) => `${verb} ${name}?`, verb, loss, run)
  return (peers) => (peers.some(({ status }) => isMidTurn(status)) ? ask : run)(peers)
}

const always = (): boolean => true
const noRouter: PeerAction['applies'] = (_peer, runtime) => runtime?.kind !== 'router'
const runs = (peer: Peer): boolean => isRunning(peer.status)
const offers =
  (control: Control): PeerAction['applies'] =>
  (peer, runtime) =>
    peer.status.state === 'live' && (runtime?.controls.includes(control) ?? false)
const control = (control: Control): Run =>
  each((peer) => engine.call('peer.control', { peer: peer.id, control }))
const pin = (pinned: boolean): Run =>
  each((peer) => engine.call('peer.pin', { peer: peer.id, pinned }))
const mute = (muted: boolean): Run =>
  each((peer) => engine.call('peer.mute', { peer: peer.id, muted }))

export const peerActions = {
  zoom: {
    label: 'Zoom in',
    icon: Maximize2,
    section: 'open',
    applies: always,
    ...one((peer) => zoomIn(peer.id)),
  },
  conversation: conversationAction,
  changes: changesAction,
  attach: {
    label: 'Attach with tmux',
    icon: Unplug,
    section: 'open',
    applies: runs,
    ...one((peer) => zoomIn(peer.id, 'attach')),
  },
  shell: {
    label: 'Open a shell',
    icon: SquareTerminal,
    section: 'open',
    applies: always,
    ...one((peer) => zoomIn(peer.id, 'shell')),
  },
  message: {
    label: 'Send a message…',
    icon: Send,
    section: 'session',
    applies: (_peer, runtime) => runtime?.kind === 'agent',
    run: (peers) => openDialog({ type: 'message', peers }),
  },
  review: reviewAction,
  interrupt: {
    label: 'Interrupt',
    icon: Hand,
    section: 'session',
    applies: offers('interrupt'),
    run: control('interrupt'),
  },
  compact: {
    label: 'Compact',
    icon: FoldVertical,
    section: 'session',
    applies: offers('compact'),
    run: control('compact'),
  },
  clear: {
    label: 'Clear…',
    icon: Eraser,
    section: 'session',
    applies: offers('clear'),
    run: confirmed(
      (name) => `Clear ${name}?`,
      'Clear',
      'The agent forgets the conversation so far. Files stay as they are.',
      control('clear'),
    ),
  },
  start: {
    label: 'Start',
    icon: Play,
    section: 'process',
    applies: (peer) => !runs(peer),
    run: each((peer) => launch('peer.start', peer)),
  },
  startFresh: {
    label: 'Start fresh…',
    icon: MessageSquarePlus,
    section: 'process',
    applies: (peer) => peer.sessionId !== null,
    run: confirmed(
      (name) => `Start ${name} fresh?`,
      'Start fresh',
      'A new conversation begins. The old one can be resumed from the Conversation tab.',
      each((peer) => launch(runs(peer) ? 'peer.restart' : 'peer.start', peer, true)),
    ),
  },
  restart: {
    label: 'Restart',
    icon: RotateCw,
    section: 'process',
    applies: runs,
    run: confirmedIfBusy(
      'Restart',
      each((peer) => launch('peer.restart', peer)),
    ),
  },
  sleep: {
    label: 'Sleep',
    icon: Moon,
    section: 'process',
    applies: (peer) => peer.status.state !== 'asleep',
    run: confirmedIfBusy(
      'Sleep',
      each((peer) => engine.call('peer.sleep', { peer: peer.id })),
    ),
  },
  stop: {
    label: 'Stop',
    icon: Square,
    section: 'process',
    applies: (peer) => peer.status.state !== 'stopped',
    run: confirmedIfBusy(
      'Stop',
      each((peer) => engine.call('peer.stop', { peer: peer.id })),
    ),
  },
  editPrompt: {
    label: 'Edit prompt',
    icon: Layers,
    section: 'prompt',
    applies: noRouter,
    ...one((peer) => chooseSubject(peer.id)),
  },
  ...driftActions,
  compare: {
    label: 'Compare prompts…',
    icon: GitCompareArrows,
    section: 'prompt',
    applies: (peer, runtime) => noRouter(peer, runtime) && useFleet.getState().peers.length > 1,
    run: (peers) => openDialog({ type: 'compare', peers: peers.map(({ id }) => id) }),
  },
  edit: {
    label: 'Edit…',
    icon: SlidersHorizontal,
    section: 'arrange',
    applies: (_peer, runtime) => runtime !== undefined,
    ...one((peer) => {
      const runtime = runtimeIn(useFleet.getState(), peer)
      openDialog(runtime?.router ? { type: 'router', runtime, peer } : { type: 'edit-peer', peer })
    }),
  },
  reviewLaunchEnv: {
    label: 'Review launch.env…',
    icon: FileDiff,
    section: 'arrange',
    applies: (peer) => peer.launchEnv !== null,
    ...one((peer) => openDialog({ type: 'launch-env', peer })),
  },
  rename: {
    label: 'Rename…',
    icon: TextCursorInput,
    section: 'arrange',
    applies: always,
    ...one((peer) => openDialog({ type: 'rename', peer })),
  },
  duplicate: {
    label: 'Duplicate',
    icon: Copy,
    section: 'arrange',
    applies: noRouter,
    run: each(async (peer) => {
      const copy = await engine.call('peer.duplicate', { peer: peer.id })
      toast('confirmation', `Added ${copy.name}, asleep, with the settings of ${peer.name}.`)
    }),
  },
  pin: {
    label: 'Pin',
    icon: Pin,
    section: 'arrange',
    applies: (peer) => !peer.pinned,
    run: pin(true),
  },
  unpin: {
    label: 'Unpin',
    icon: PinOff,
    section: 'arrange',
    applies: (peer) => peer.pinned,
    run: pin(false),
  },
  mute: {
    label: 'Mute',
    icon: BellOff,
    section: 'arrange',
    applies: (peer, runtime) => !peer.muted && runtime?.kind === 'agent',
    run: mute(true),
  },
  unmute: {
    label: 'Unmute',
    icon: Bell,
    section: 'arrange',
    applies: (peer) => peer.muted,
    run: mute(false),
  },
  moveUp: {
    label: 'Move up',
    icon: ArrowUp,
    section: 'arrange',
    applies: (peer) => stepTarget(peer, -1) !== undefined,
    ...one((peer) => stepOrder(peer, -1)),
  },
  moveDown: {
    label: 'Move down',
    icon: ArrowDown,
    section: 'arrange',
    applies: (peer) => stepTarget(peer, 1) !== undefined,
    ...one((peer) => stepOrder(peer, 1)),
  },
  remove: {
    label: 'Remove…',
    icon: Trash2,
    section: 'remove',
    applies: always,
    run: confirmed(
      (name) => `Remove ${name}?`,
      'Remove',
      'Processes end, and Muster forgets the settings and its copy of the conversations. Folders and the transcripts that agents keep stay on disk.',
      each((peer) => engine.call('peer.remove', { peer: peer.id })),
    ),
  },
} satisfies Record<string, PeerAction>

interface Offer {
  action: PeerAction
  /** Those of the peers that the action applies to. */
  peers: Peer[]
}

export function offersFor(peers: Peer[]): Offer[] {
  const fleet = useFleet.getState()
  return Object.values<PeerAction>(peerActions)
    .filter((action) => !action.single || peers.length === 1)
    .map((action) => ({
      action,
      peers: peers.filter((peer) => action.applies(peer, runtimeIn(fleet, peer))),
    }))
    .filter((offer) => offer.peers.length > 0)
}
