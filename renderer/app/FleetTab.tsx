import type { ReactNode } from 'react'
import { Button } from '../controls/Button'
import { Splitter } from '../controls/Splitter'
import { Grid } from '../grid/Grid'
import { List } from '../list/List'
import { Sidebar } from '../sidebar/Sidebar'
import { peerIn, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { SIDEBAR_WIDTH } from '../state/saved-layout'
import { setFilter, useShownPeers } from '../state/view'
import { Welcome } from '../welcome/Welcome'
import { Zoom } from '../zoom/Zoom'
import { Main } from './Main'

export function FleetTab(): ReactNode {
  const empty = useFleet((fleet) => fleet.peers.length === 0)
  return (
    <>
      {!empty && <Left />}
      <Main>{empty ? <Welcome /> : <Peers />}</Main>
    </>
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
