import { ArrowLeft, Hand, Search } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import type { PtyKind } from '#shared/desktop'
import { isRunning, type Peer } from '#shared/peer'
import { commands } from '../app/commands'
import { keysFor } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { onDemand } from '../controls/on-demand'
import { showConversation } from '../conversation/store'
import { Pane } from '../pane/Pane'
import { trackKeyboard, useTerminalProps } from '../pane/terminal-props'
import { peerActions } from '../peers/actions'
import { PeerHeading } from '../peers/PeerHeading'
import { PeerMenuButton } from '../peers/PeerMenu'
import { useRuntime } from '../state/fleet'
import { useSighting } from '../state/on-screen'
import { showFleet, useView, type ZoomTab, zoomIn } from '../state/view'
import { PtyView } from '../terminal'
import './zoom.css'

const Conversation = onDemand(
  async () => (await import('../conversation/Conversation')).Conversation,
)
const ChangesTab = onDemand(async () => (await import('../changes/ChangesTab')).ChangesTab)

const TABS: { tab: ZoomTab; label: string; title: string }[] = [
  { tab: 'pane', label: 'Terminal', title: 'The pane, with scrollback, search and links' },
  { tab: 'conversation', label: 'Conversation', title: 'Its sessions, as readable text' },
  { tab: 'changes', label: 'Changes', title: 'Its diff, to comment on, commit and merge' },
  { tab: 'attach', label: 'Attach', title: 'A true tmux attach' },
  { tab: 'shell', label: 'Shell', title: 'A shell in its folder, until you leave this view' },
]

export function Zoom({ peer }: { peer: Peer }): ReactNode {
  const tab = useView((view) => view.tab)
  const runtime = useRuntime(peer)
  const canInterrupt = peerActions.interrupt.applies(peer, runtime)
  const lacking = [runtime?.kind !== 'agent' && 'conversation', !peer.repository && 'changes']
  const tabs = TABS.filter(({ tab }) => !lacking.includes(tab))
  // The shell outlives a look at another tab, because a command may be running in it.
  const [hasShell, setHasShell] = useState(false)
  if (tab === 'shell' && !hasShell) setHasShell(true)

  return (
    <Tabs.Root
      className="zoom"
      value={tab}
      activationMode="manual"
      data-testid="zoom"
      data-peer={peer.name}
    >
      <header className="zoom-header">
        <IconButton
          icon={ArrowLeft}
          label="Zoom out"
          shortcut={keysFor('zoom')}
          onClick={() => showFleet()}
        />
        <PeerHeading peer={peer} />
        <Tabs.List className="segmented" aria-label="View">
          {tabs.map(({ tab, label, title }) => (
            <Tabs.Trigger
              key={tab}
              className="segment"
              value={tab}
              title={title}
              onClick={() =>
                tab === 'conversation' ? showConversation(peer.id) : zoomIn(peer.id, tab)
              }
            >
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <IconButton
          icon={Search}
          label="Find"
          shortcut={keysFor('find')}
          onClick={commands.find.run}
        />
        {canInterrupt && (
          <IconButton
            icon={Hand}
            label="Interrupt"
            onClick={() => peerActions.interrupt.run([peer])}
          />
        )}
        <PeerMenuButton peers={[peer]} />
      </header>
      <div className="zoom-body">
        <Tabs.Content className="zoom-tab" value="pane" tabIndex={-1}>
          <Pane peer={peer} mode="full" onScreen />
        </Tabs.Content>
        <Tabs.Content className="zoom-tab" value="conversation" tabIndex={-1}>
          <Conversation peer={peer} />
        </Tabs.Content>
        <Tabs.Content className="zoom-tab" value="changes" tabIndex={-1}>
          <ChangesTab key={peer.id} peer={peer} />
        </Tabs.Content>
        <Tabs.Content className="zoom-tab" value="attach" tabIndex={-1}>
          {isRunning(peer.status) ? (
            <Pty peer={peer} kind="attach" shown />
          ) : (
            <div className="placeholder">
              <p>{peer.name} is not running, so there is nothing to attach to.</p>
              <Button onClick={() => peerActions.start.run([peer])}>Start</Button>
            </div>
          )}
        </Tabs.Content>
        {hasShell && (
          <Tabs.Content className="zoom-tab" value="shell" tabIndex={-1} forceMount>
            <Pty peer={peer} kind="shell" shown={tab === 'shell'} />
          </Tabs.Content>
        )}
      </div>
    </Tabs.Root>
  )
}

function Pty({ peer, kind, shown }: { peer: Peer; kind: PtyKind; shown: boolean }): ReactNode {
  const terminal = useTerminalProps(peer.id)
  const sighting = useSighting(peer.id)
  return (
    <div
      ref={kind === 'attach' ? sighting : null}
      className="pane-screen"
      {...(shown && trackKeyboard(peer.id))}
    >
      <PtyView peer={peer} kind={kind} {...terminal} focused={shown && terminal.focused} />
    </div>
  )
}
