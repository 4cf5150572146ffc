import { FileDiff } from 'lucide-react'
import type { ReactNode } from 'react'
import { launchEnvNotice } from '#shared/iapeer'
import type { Peer } from '#shared/peer'
import { openDialog } from '../state/view'
import './import.css'

export function LaunchEnvMark({ peer }: { peer: Peer }): ReactNode {
  const notice = launchEnvNotice(peer)
  if (!notice) return null
  return (
    <button
      type="button"
      className="launch-env-mark"
      title={`Its ${notice}. Click to review it.`}
      aria-label={notice}
      onClick={() => openDialog({ type: 'launch-env', peer })}
    >
      <FileDiff />
      env
    </button>
  )
}
