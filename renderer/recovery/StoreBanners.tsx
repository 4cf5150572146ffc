import { DatabaseBackup, HardDrive } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { describeBackup, type StoreStatus } from '#shared/backup'
import { useClient } from '../bridge'
import { Button } from '../controls/Button'
import { openDialog } from '../state/view'
import './recovery.css'

/** The last that was heard stays in view while the engine is away. */
function useStoreStatus(): StoreStatus | null {
  const client = useClient()
  const [status, setStatus] = useState<StoreStatus | null>(null)
  useEffect(() => {
    // An engine of an earlier release has no such command, and nothing to offer.
    client?.call('store.status', {}).then(setStatus, () => {})
    return client?.on('store.changed', setStatus)
  }, [client])
  return status
}

export function StoreBanners(): ReactNode {
  const status = useStoreStatus()
  const offer = status?.offer
  const latest = offer?.incidents.at(-1)
  return (
    <>
      {status?.diskFull && (
        <p className="banner" data-tone="bad" role="alert">
          <HardDrive />
          <strong>The disk is full</strong>
          Peers go on running, and you can answer them in their panes. Messages, decisions and
          starts are refused until you free some space.
        </p>
      )}
      {offer && latest && (
        <p className="banner offer-banner" data-tone="bad" role="alert">
          <DatabaseBackup />
          <strong>The database was damaged</strong>
          <span>{describeBackup(latest, Date.now())}</span>
          <Button onClick={() => openDialog({ type: 'restore', offer })}>
            Restore or decline…
          </Button>
        </p>
      )}
    </>
  )
}
