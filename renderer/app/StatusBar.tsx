import { Keyboard } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { keysFor } from '../bridge'
import { IconButton } from '../controls/Button'
import { MarkCounts } from '../drift/PromptMark'
import { StandingIcon } from '../peers/StandingIcon'
import { STANDINGS, standingLabel } from '../peers/standing'
import { standingIn, useFleet } from '../state/fleet'
import { setFilter } from '../state/view'
import { UsageToday } from '../usage/UsageToday'
import { commands } from './commands'

export function StatusBar(): ReactNode {
  const standings = useFleet(useShallow((fleet) => fleet.peers.map((p) => standingIn(fleet, p))))
  const connected = useFleet((fleet) => fleet.connected)
  const host = useFleet((fleet) => fleet.engine?.host)
  const tmux = useFleet((fleet) => fleet.tmux?.version)
  const counts = STANDINGS.map((standing) => ({
    standing,
    count: standings.filter((other) => other === standing).length,
  })).filter(({ count }) => count > 0)

  return (
    <footer className="status-bar">
      <div className="status-counts" role="status">
        {counts.map(({ standing, count }) => {
          const needed = standing === 'needs-you'
          return (
            <button
              key={standing}
              type="button"
              className="standing-label"
              data-standing={standing}
              title={needed ? `Go to the next (${keysFor('nextWaiting')})` : 'Show only these'}
              onClick={needed ? commands.nextWaiting.run : () => setFilter(`is:${standing}`)}
            >
              <StandingIcon standing={standing} />
              {count} {needed && count > 1 ? 'need you' : standingLabel(standing)}
            </button>
          )
        })}
        <MarkCounts />
        {connected && counts.length === 0 && <span>No peers</span>}
      </div>
      {!connected && <span>Connecting…</span>}
      {connected && host !== 'window' && <span>Engine runs outside this window</span>}
      <UsageToday />
      {tmux && <span>tmux {tmux}</span>}
      <IconButton
        icon={Keyboard}
        label={commands.shortcuts.label}
        onClick={commands.shortcuts.run}
      />
    </footer>
  )
}
