import {
  LayoutGrid,
  List,
  ListFilter,
  PanelLeft,
  PanelRight,
  Plus,
  Settings,
  X,
} from 'lucide-react'
import { Tabs } from 'radix-ui'
import type { ReactNode } from 'react'
import icon from '../../assets/icon.svg'
import { useWaitingCount } from '../approvals/CardList'
import { focusApprovals } from '../approvals/focus'
import { keysFor } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { Segmented } from '../controls/Segmented'
import { useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { TopTab } from '../state/saved-layout'
import { goTo, makeCurrent, setFilter, showFleet, shownPeers, useView } from '../state/view'
import { commands, FILTER_ID } from './commands'
import { TOP_TABS } from './top-tabs'
import './top-bar.css'

const MODES = [
  { value: 'grid', label: 'Grid', icon: LayoutGrid },
  { value: 'list', label: 'List', icon: List },
] as const

export function TopBar(): ReactNode {
  const topTab = useLayout((layout) => layout.topTab)
  const hasPeers = useFleet((fleet) => fleet.peers.length > 0)
  const showsPeers = hasPeers && topTab === 'fleet'
  const mode = useLayout((layout) => layout.mode)
  const sidebarWidth = useLayout((layout) => (layout.sidebarOpen ? layout.sidebarWidth : undefined))
  return (
    <header className="top-bar">
      <div className="top-brand" style={{ width: sidebarWidth }}>
        <img src={icon} alt="" width={22} height={22} />
        <h1 className="spacer">Muster</h1>
        {showsPeers && (
          <IconButton
            icon={PanelLeft}
            label={commands.toggleSidebar.label}
            shortcut={keysFor('toggleSidebar')}
            onClick={commands.toggleSidebar.run}
          />
        )}
      </div>
      <Tabs.List className="top-tabs" aria-label="Views">
        {TopTab.options.map((tab) => (
          <Tab key={tab} tab={tab} />
        ))}
      </Tabs.List>
      {showsPeers && (
        <>
          <Segmented
            label="Layout"
            value={mode}
            segments={MODES}
            onChange={(chosen) => showFleet(chosen)}
          />
          <Filter />
        </>
      )}
      <span className="spacer" />
      <Button
        tone="ghost"
        icon={commands.palette.icon}
        title={commands.palette.label}
        onClick={commands.palette.run}
      >
        <span className="top-palette-label">{commands.palette.label}</span>{' '}
        <kbd>{keysFor('palette')}</kbd>
      </Button>
      {hasPeers && topTab !== 'approvals' && <ApprovalsToggle />}
      <IconButton
        icon={Settings}
        label="Settings"
        shortcut={keysFor('settings')}
        onClick={commands.settings.run}
      />
      <Button tone="primary" icon={Plus} onClick={commands.newPeer.run}>
        New peer
      </Button>
    </header>
  )
}

function Tab({ tab }: { tab: TopTab }): ReactNode {
  const { label, icon: Icon, count } = TOP_TABS[tab]
  const number = count?.use() ?? 0
  return (
    <Tabs.Trigger className="top-tab" value={tab} title={label}>
      <Icon />
      <span className="top-tab-label">{label}</span>{' '}
      {number > 0 && (
        <span className="top-tab-count" data-tone={count?.tone}>
          {number}
        </span>
      )}
    </Tabs.Trigger>
  )
}

function Filter(): ReactNode {
  const filter = useView((view) => view.filter)
  return (
    <search className="top-filter">
      <ListFilter />
      <input
        id={FILTER_ID}
        aria-label="Filter peers"
        placeholder="Filter"
        spellCheck={false}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing) return
          const [first] = shownPeers()
          if (event.key === 'Escape') setFilter('')
          else if (event.key === 'Enter' && first) goTo(first.id)
          else if (event.key === 'ArrowDown' && first) enterRows(first.id)
          else return
          event.preventDefault()
        }}
      />
      {filter && <IconButton icon={X} label="Clear the filter" onClick={() => setFilter('')} />}
    </search>
  )
}

function enterRows(id: string): void {
  makeCurrent(id)
  const rows =
    document.querySelector<HTMLElement>('[role="grid"]') ??
    document.querySelector<HTMLElement>('[role="tree"]')
  rows?.focus()
}

/** A hidden panel never opens by itself, so this says when something waits behind it. */
function ApprovalsToggle(): ReactNode {
  const open = useLayout((layout) => layout.approvalsOpen)
  const count = useWaitingCount()
  if (!open && count > 0) {
    return (
      <Button
        tone="ghost"
        icon={PanelRight}
        aria-label={`Approvals ${count}`}
        onClick={focusApprovals}
      >
        <span className="badge" data-tone="attention">
          {count}
        </span>
      </Button>
    )
  }
  const { label, run } = commands.toggleApprovals
  return <IconButton icon={PanelRight} label={label} onClick={run} />
}
