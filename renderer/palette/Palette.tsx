import { Command } from 'cmdk'
import { Search } from 'lucide-react'
import { Dialog, VisuallyHidden } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import type { Peer } from '#shared/peer'
import { ACTIONS } from '#shared/shortcuts'
import { commands, runFromPalette } from '../app/commands'
import { TOP_TABS } from '../app/top-tabs'
import { keysFor } from '../bridge'
import { Modal } from '../controls/Dialog'
import { search } from '../controls/search'
import { searchConversations } from '../conversation/store'
import { nameOf, offersFor } from '../peers/actions'
import { inOwnersOrder } from '../peers/order'
import { StandingIcon } from '../peers/StandingIcon'
import { standingLabel } from '../peers/standing'
import { type Fleet, standingIn, useFleet } from '../state/fleet'
import { TopTab } from '../state/saved-layout'
import { closeDialog, currentPeer, goTo, selectedPeers, showTab } from '../state/view'
import './palette.css'

/** Twenty peers have hundreds of actions between them, and nobody reads past the best few. */
const MOST_RESULTS = 50

interface Entry {
  id: string
  icon: ReactNode
  label: string
  /** Whom an action is for, or where a peer works. */
  subject?: string | undefined
  /** Searched, and not shown. */
  holds?: string | undefined
  aside?: ReactNode
  run(): void
}

function peerEntries(fleet: Fleet): Entry[] {
  return inOwnersOrder(fleet.peers).map((peer) => {
    const standing = standingIn(fleet, peer)
    return {
      id: peer.id,
      icon: <StandingIcon standing={standing} />,
      label: peer.name,
      subject: peer.description || peer.repository?.branch,
      aside: (
        <span className="standing-label" data-standing={standing}>
          {standingLabel(standing)}
        </span>
      ),
      run: () => goTo(peer.id),
    }
  })
}

function actionEntries(targets: Peer[]): Entry[] {
  return offersFor(targets).map(({ action, peers }) => ({
    id: `${action.label} ${nameOf(targets)}`,
    icon: <action.icon />,
    label: action.label,
    subject: nameOf(peers),
    holds: action.holds,
    run: () => action.run(peers),
  }))
}

const tabEntries: Entry[] = TopTab.options.map((tab) => {
  const { icon: Icon, label, holds } = TOP_TABS[tab]
  return {
    id: `${tab} tab`,
    icon: <Icon />,
    label: `${label} tab`,
    subject: holds,
    run: () => showTab(tab),
  }
})

const commandEntries: Entry[] = Object.entries(commands)
  .filter(([, command]) => command !== commands.palette)
  .map(([id, { icon: Icon, label, run }]) => {
    const shortcut = ACTIONS.find((action) => action === id)
    return { id, icon: <Icon />, label, run, aside: shortcut && <kbd>{keysFor(shortcut)}</kbd> }
  })

function searchEntry(query: string): Entry {
  return {
    id: 'search for the query',
    icon: <commands.searchConversations.icon />,
    label: 'Search conversations for',
    subject: query,
    run: () => searchConversations(query),
  }
}

function sectionsFor(fleet: Fleet, query: string): [heading: string, entries: Entry[]][] {
  const selected = selectedPeers()
  const current = currentPeer()
  const targets = selected.length === 0 && current ? [current] : selected
  if (query.trim() === '') {
    return [
      ['Peers', peerEntries(fleet)],
      [nameOf(targets), actionEntries(targets)],
      ['Window', [...tabEntries, ...commandEntries]],
    ]
  }
  const others = fleet.peers.filter((peer) => targets.length !== 1 || peer !== targets[0])
  const everything = [
    ...peerEntries(fleet),
    ...actionEntries(targets),
    ...commandEntries,
    ...tabEntries,
    ...inOwnersOrder(others).flatMap((peer) => actionEntries([peer])),
  ]
  const found = search(everything, query, ({ label, subject, holds }) =>
    [label, subject, holds].filter(Boolean).join(' '),
  )
  return [
    ['Best matches', found.slice(0, MOST_RESULTS)],
    ['Elsewhere', [searchEntry(query)]],
  ]
}

export function Palette(): ReactNode {
  const [query, setQuery] = useState('')
  const sections = sectionsFor(useFleet(), query).filter(([, entries]) => entries.length > 0)
  return (
    <Modal className="palette" onClose={closeDialog} closeOnOutsideClick>
      <VisuallyHidden.Root asChild>
        <Dialog.Title>{commands.palette.label}</Dialog.Title>
      </VisuallyHidden.Root>
      <Command label="Peer or action" shouldFilter={false} vimBindings={false} loop>
        <div className="palette-input">
          <Search />
          <Command.Input
            placeholder="A peer, an action, or both: “restart api”"
            value={query}
            onValueChange={setQuery}
          />
        </div>
        <Command.List>
          {sections.map(([heading, entries]) => (
            <Command.Group key={heading} heading={heading}>
              {entries.map(({ id, icon, label, subject, aside, run }) => (
                <Command.Item key={id} value={id} onSelect={() => runFromPalette(run)}>
                  {icon}
                  <span>{label}</span> <span className="muted truncate spacer">{subject}</span>
                  {aside}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  )
}
