import { Tabs, Tooltip } from 'radix-ui'
import type { ReactNode } from 'react'
import { Approvals } from '../approvals/Approvals'
import { Splitter } from '../controls/Splitter'
import { useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { APPROVALS_WIDTH, TopTab } from '../state/saved-layout'
import { showTab } from '../state/view'
import { Banner } from './Banner'
import { Dialogs } from './Dialogs'
import { StatusBar } from './StatusBar'
import { TopBar } from './TopBar'
import { TOP_TABS } from './top-tabs'
import './app.css'

/** Only the chosen tab is mounted. The cards stand outside the tabs, and keep what is typed in them. */
export function App(): ReactNode {
  const tab = useLayout((layout) => layout.topTab)
  const { View } = TOP_TABS[tab]
  return (
    <Tooltip.Provider delayDuration={500}>
      <Tabs.Root
        className="app"
        value={tab}
        activationMode="manual"
        onValueChange={(chosen) => showTab(TopTab.parse(chosen))}
      >
        <TopBar />
        <Banner />
        <div className="app-body">
          <Tabs.Content className="app-tab" value={tab} tabIndex={undefined}>
            <View />
          </Tabs.Content>
          <Cards />
        </div>
        <StatusBar />
      </Tabs.Root>
      <Dialogs />
    </Tooltip.Provider>
  )
}

function Cards(): ReactNode {
  const open = useLayout((layout) => layout.approvalsOpen)
  const width = useLayout((layout) => layout.approvalsWidth)
  const needed = useLayout((layout) => layout.topTab === 'approvals')
  const empty = useFleet((fleet) => fleet.peers.length === 0)
  if (!needed && (empty || !open)) return null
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
