import { create } from 'zustand'
import type { Device, Power } from '#shared/router'
import { followUnread, type Unread } from '#shared/unread'
import { onClient } from '../bridge'
import type { Pair } from '../mail/conversations'

export type Place =
  { tab: 'fleet'; peer?: string } | { tab: 'approvals' } | { tab: 'mail'; pair?: Pair }

interface Phone {
  /** Null until the engine has said who this is. */
  device: Device | null
  unread: Unread[]
  place: Place
}

const HOME: Place = { tab: 'fleet' }

export const usePhone = create<Phone>(() => ({
  device: null,
  unread: [],
  place: history.state ?? HOME,
}))

export function useMay(power: Power): boolean {
  return usePhone(({ device }) => device?.powers.includes(power) ?? false)
}

/** Each place is an entry of the browser's history, so that its Back gesture works. */
export function go(place: Place): void {
  if (JSON.stringify(place) === JSON.stringify(usePhone.getState().place)) return
  history.pushState(place, '')
  usePhone.setState({ place })
}

export function followDevice(): void {
  window.addEventListener('popstate', () => usePhone.setState({ place: history.state ?? HOME }))
  onClient((client) => {
    if (!client) return
    followUnread(client, (unread) => usePhone.setState({ unread }))
    // A change to its powers ends the connection, so once for each is enough.
    client.call('device.list', {}).then(
      ([device = null]) => usePhone.setState({ device }),
      () => {},
    )
  })
}
