import type { EventName, Payload } from '#shared/protocol/events'
import { DEFAULT_SETTINGS, type Settings } from '#shared/settings'
import { peerAsSeenBy } from '../fleet/discretion'
import { type Grantee, may } from '../server/hub'

type Sight = { [N in EventName]?: (payload: Payload<N>, viewer: Grantee) => Payload<N> | null }

const always = <T>(payload: T): T => payload
const toViewers = <T>(payload: T, viewer: Grantee): T | null =>
  may(viewer, 'view') ? payload : null
const seesRequests = (viewer: Grantee): boolean => may(viewer, 'view') || may(viewer, 'approve')
const themeOnly = ({ theme }: Settings): Settings => ({ ...DEFAULT_SETTINGS, theme })

/** An event that is not listed reaches only the owner. */
const SIGHT: Sight = {
  'fleet.reset': ({ engine, settings, peers, approvals }, viewer) => ({
    engine,
    settings: themeOnly(settings),
    peers: peers.map((peer) => peerAsSeenBy(viewer, peer)),
    approvals: seesRequests(viewer) ? approvals : [],
  }),
  'peer.changed': (peer, viewer) => peerAsSeenBy(viewer, peer),
  'peer.removed': always,
  'approval.changed': (approval, viewer) => (seesRequests(viewer) ? approval : null),
  'settings.changed': themeOnly,
  notice: toViewers,
  'message.changed': (message, viewer) =>
    viewer.role === 'router' && message.recipient === viewer.peer
      ? message
      : toViewers(message, viewer),
  'mail.changed': toViewers,
  'keys.dropped': always,
  'devices.changed': always,
  'schedules.changed': always,
  'speech.heard': always,
}

/** What a router or a device is told of an event. Null if nothing. */
export function eventAsSeenBy<N extends EventName>(
  viewer: Grantee,
  name: N,
  payload: Payload<N>,
): Payload<N> | null {
  return SIGHT[name]?.(payload, viewer) ?? null
}
