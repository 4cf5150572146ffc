import { Tooltip } from 'radix-ui'
import type { ReactNode } from 'react'
import { Approvals } from '../approvals/Approvals'
import { Button } from '../controls/Button'
import { Splitter } from '../controls/Splitter'
import { Grid } from '../grid/Grid'
import { List } from '../list/List'
import { Sidebar } from '../sidebar/Sidebar'
import { peerIn, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { APPROVALS_WIDTH, SIDEBAR_WIDTH } from '../state/saved-layout'
import { setFilter, useShownPeers } from '../state/view'
import { Welcome } from '../welcome/Welcome'
import { Zoom } from '../zoom/Zoom'
import { Banner } from './Banner'
import { Dialogs } from './Dialogs'
import { SelectionBar } from './SelectionBar'
import { StatusBar } from './StatusBar'
import { Toasts } from './Toasts'
import { TopBar } from './TopBar'
import './app.css'

export function App(): ReactNode {
  const known = useFleet((fleet) => fleet.engine !== null)
  const empty = useFleet((fleet) => fleet.peers.length === 0)
  return (
    <Tooltip.Provider delayDuration={500}>
      <div className="app">
        <TopBar empty={empty} />
        <Banner />
        <div className="app-body">
          {!empty && <Left />}
          <main className="app-main">
            {known && (empty ? <Welcome /> : <Peers />)}
            <div className="app-floating">
              <Toasts />
              <SelectionBar />
            </div>
          </main>
          {!empty && <Right />}
        </div>
        <StatusBar />
      </div>
      <Dialogs />
    </Tooltip.Provider>
  )
}

function Peers(): ReactNode {
  const mode = useLayout((layout) => layout.mode)
  const zoomedId = useLayout((layout) => (layout.zoomed ? layout.current : null))
  const zoomed = useFleet((fleet) => peerIn(fleet, zoomedId))
  const peers = useShownPeers(mode)
  if (zoomed) return <Zoom key={zoomed.id} peer={zoomed} />
  if (peers.length > 0) return mode === 'grid' ? <Grid peers={peers} /> : <List peers={peers} />
  return (
    <div className="placeholder">
      <p>No peer matches the filter.</p>
      <Button onClick={() => setFilter('')}>Show all peers</Button>
    </div>
  )
}

function Left(): ReactNode {
  const open = useLayout((layout) => layout.sidebarOpen)
  const width = useLayout((layout) => layout.sidebarWidth)
  if (!open) return null
  return (
    <>
      <Sidebar />
      <Splitter
        label="Sidebar width"
        panel="left"
        width={width}
        range={SIDEBAR_WIDTH}
        onResize={(sidebarWidth) => useLayout.setState({ sidebarWidth })}
      />
    </>
  )
}

function Right(): ReactNode {
  const open = useLayout((layout) => layout.approvalsOpen)
  const width = useLayout((layout) => layout.approvalsWidth)
  if (!open) return null
  return (
    <>
      <Splitter
        label="Approvals width"
        panel="right"
        width={width}
        range={APPROVALS_WIDTH}
        onResize={(approvalsWidth) => useLayout.setState({ approvalsWidth })}
      />
      <Approvals />
    </>
  )
}
