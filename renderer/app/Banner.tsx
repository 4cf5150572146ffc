import { CircleX, FlaskConical, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { desktop } from '../bridge'
import { HostBanners } from '../hosts/HostBanners'
import { StoreBanners } from '../recovery/StoreBanners'
import { useFleet } from '../state/fleet'
import './banner.css'

/** What is true of the whole window, for as long as it is true. */
export function Banner(): ReactNode {
  const lost = useFleet((fleet) => !fleet.connected && fleet.engine !== null)
  const reason = useFleet((fleet) => fleet.offlineReason)
  const noTmux = useFleet((fleet) => fleet.tmux?.version === null)
  return (
    <>
      {desktop.demo && (
        <p className="banner" role="note">
          <FlaskConical />
          <strong>Demo</strong>
          Real agents, a scripted model and a throwaway repository. Closing this window removes it
          all.
        </p>
      )}
      {(lost || reason !== null) && (
        <p className="banner" data-tone="bad" role="alert">
          <Unplug />
          <strong>Not connected to the engine</strong>
          {reason} Running peers are not affected. Trying again…
        </p>
      )}
      {noTmux && (
        <p className="banner" data-tone="bad" role="alert">
          <CircleX />
          <strong>No peer can start</strong>
          Install tmux 3.2 or later with your package manager, then reopen Muster.
        </p>
      )}
      {!lost && <HostBanners />}
      <StoreBanners />
    </>
  )
}
