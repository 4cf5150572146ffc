import { type ReactNode, useEffect, useState } from 'react'
import { encode } from 'uqr'
import type { Peer } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import { type Invitation, isLocalLink, LOCAL_LINK_ADVICE, type Power } from '#shared/router'
import { useClient } from '../bridge'
import { Button } from '../controls/Button'
import { copy } from '../controls/copy'
import { Dialog } from '../controls/Dialog'
import { timeOf } from '../controls/times'
import { useRedrawIn } from '../controls/use-redraw'
import { backTo } from '../settings/pages'
import { useRuntime } from '../state/fleet'
import { PowerChoices } from './PowerChoices'
import './routers.css'

/** The light margin that a camera needs around a code, in its squares. */
const QUIET_ZONE = 3

const close = backTo('routers')

/** The code is good only while this is open, and a change of powers replaces it. */
export function PairDialog({ peer }: { peer: Peer }): ReactNode {
  const client = useClient()
  const [powers, setPowers] = useState<Power[]>(peer.powers.filter((power) => power !== 'type'))
  const [round, setRound] = useState(0)
  const [invitation, setInvitation] = useState<Invitation | null>(null)
  const [error, setError] = useState<string | null>(null)

  useEffect(() => {
    if (!client) return
    let wanted = true
    const began = Date.now()
    setInvitation(null)
    setError(null)
    const invited = client.call('device.invite', { router: peer.id, powers })
    invited.then(
      (made) => wanted && setInvitation(made),
      (failure: unknown) => wanted && setError(messageOf(failure)),
    )
    const stop = client.on('devices.changed', async () => {
      const devices = await client.call('device.list', {}).catch(() => [])
      if (wanted && devices.some(({ router, pairedAt }) => router === peer.id && pairedAt >= began))
        close()
    })
    return () => {
      wanted = false
      stop()
      invited.then(({ code }) => client.call('device.uninvite', { code })).catch(() => {})
    }
  }, [client, peer.id, powers, round])

  return (
    <Dialog
      wide
      title={`Pair ${useRuntime(peer)?.router?.pairs} with ${peer.name}`}
      error={error}
      onClose={close}
      footer={<Button onClick={close}>Cancel</Button>}
    >
      <div className="pairing">
        <div className="pairing-code">
          {invitation && <Code invitation={invitation} renew={() => setRound(round + 1)} />}
        </div>
        <div className="pairing-words">
          <PowerChoices label="It may" offered={peer.powers} value={powers} onChange={setPowers} />
          {invitation && <Words invitation={invitation} />}
        </div>
      </div>
    </Dialog>
  )
}

function Code({ invitation, renew }: { invitation: Invitation; renew(): void }): ReactNode {
  const { link, code, expiresAt } = invitation
  const left = expiresAt - Date.now()
  useRedrawIn(left > 0 ? left : 60_000)
  if (left <= 0) return <Button onClick={renew}>Make a new code</Button>
  const { data, size } = encode(link ?? code, { border: QUIET_ZONE, ecc: 'M' })
  const squares = data.flatMap((row, y) =>
    row.flatMap((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : [])),
  )
  return (
    <svg
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label="QR code"
      shapeRendering="crispEdges"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={squares.join('')} fill="#000" />
    </svg>
  )
}

function Words({ invitation: { link, code, expiresAt } }: { invitation: Invitation }): ReactNode {
  return (
    <>
      <p>
        Scan it, or enter the code <strong className="mono">{code}</strong>. It works once, until{' '}
        {timeOf(expiresAt)}.
      </p>
      {link && (
        <button
          type="button"
          className="pairing-link mono"
          title="Copy"
          onClick={() => copy('The link', link)}
        >
          {link}
        </button>
      )}
      {link && isLocalLink(link) && <p className="field-hint">{LOCAL_LINK_ADVICE}</p>}
    </>
  )
}
