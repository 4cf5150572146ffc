import { adapterFor } from '#adapters/registry'
import { Refusal } from '#shared/refusal'
import { Device, describePowers, Power } from '#shared/router'
import type { Core } from '../core'
import { RecordFolder } from '../files/record-folder'
import { newId } from '../ids'
import type { Caller } from '../server/hub'
import { Invitations } from './invitations'

const MAX_DEVICES = 50

/** A page that reconnects often is not worth a write each time. */
const SEEN_EVERY_MS = 60_000

type Parts = Pick<Core, 'home' | 'hub' | 'fleet' | 'notices'>

/** Says who a router acts for, or refuses. */
export type DeviceCaller = (router: string, device: string) => Caller

export function serveDevices({ home, hub, fleet, notices }: Parts): DeviceCaller {
  const devices = new RecordFolder(home.devices, Device, {
    changed: () => hub.broadcast('devices.changed', {}),
    notify: notices.add,
  })
  const invitations = new Invitations()
  const get = (id: string): Device => {
    const device = devices.find(id)
    if (device) return device
    throw new Refusal('not-found', 'That device has been revoked.')
  }
  const inForce = (device: Device): Device => {
    const most = fleet.find(device.router)?.config.powers ?? []
    return { ...device, powers: device.powers.filter((power) => most.includes(power)) }
  }
  const grantable = (router: string, powers: Power[]): Power[] => {
    const { name, runtime, powers: most } = fleet.get(router).config
    if (!adapterFor(runtime).runtime.router?.pairs)
      throw new Refusal('invalid', `Nothing is paired with ${name}, which is a ${runtime} peer.`)
    const beyond = powers.find((power) => !most.includes(power))
    if (!beyond) return Power.options.filter((power) => powers.includes(power))
    throw new Refusal(
      'invalid',
      `${name} itself may not ${beyond}, so its devices cannot. It may: ${describePowers(most)}.`,
    )
  }
  const dismiss = ({ id }: Device): void =>
    hub.dismiss((caller) => caller.role === 'device' && caller.device === id)
  const revoke = (device: Device): void => {
    devices.remove(device)
    dismiss(device)
  }

  fleet.on('removed', (peer) => {
    for (const device of devices.all()) if (device.router === peer) revoke(device)
  })

  hub.handle('device.invite', ({ router, powers }) => {
    const granted = grantable(router, powers)
    const { name, status, report } = fleet.view(router)
    if (granted.length === 0) throw new Refusal('invalid', 'Grant it at least one power.')
    if (status.state !== 'live')
      throw new Refusal('conflict', `${name} is not running. Start it first.`)
    const { code, expiresAt } = invitations.make(router, granted, Date.now())
    return { code, expiresAt, link: report?.pairAt ? report.pairAt + code : null }
  })
  hub.handle('device.uninvite', ({ code }) => invitations.withdraw(code))

  hub.handle('device.pair', ({ code, name, account }, { caller }) => {
    const { id: router, config } = fleet.get(caller.role === 'router' ? caller.peer : '')
    const now = Date.now()
    const powers = invitations.redeem(router, code, now)
    const earlier = devices.all().find((one) => one.router === router && one.account === account)
    if (earlier) revoke(earlier)
    if (devices.all().length >= MAX_DEVICES)
      throw new Refusal('conflict', `${MAX_DEVICES} devices are paired. Revoke one first.`)
    const device = { id: newId('d'), router, name, account, powers, pairedAt: now, seenAt: now }
    devices.put(device)
    notices.add(`${name} is paired with ${config.name}, and may ${describePowers(powers)}.`, router)
    return inForce(device)
  })

  hub.handle('device.list', (_, { caller }) => {
    const all = devices.all().sort((a, b) => a.pairedAt - b.pairedAt)
    if (caller.role === 'device') return all.filter(({ id }) => id === caller.device).map(inForce)
    if (caller.role === 'router')
      return all.filter(({ router }) => router === caller.peer).map(inForce)
    return all.map(inForce)
  })

  hub.handle('device.update', ({ id, name, powers }) => {
    const before = get(id)
    const after = devices.put({
      ...before,
      name: name ?? before.name,
      powers: powers ? grantable(before.router, powers) : before.powers,
    })
    dismiss(after)
    return inForce(after)
  })

  hub.handle('device.revoke', ({ id }, { caller }) => {
    if (caller.role === 'device' && caller.device !== id)
      throw new Refusal('forbidden', 'A device may revoke only itself.')
    revoke(get(id))
  })

  return (router, id) => {
    const device = devices.find(id)
    if (device?.router !== router) throw new Refusal('forbidden', 'That device is not paired.')
    try {
      if (Math.abs(Date.now() - device.seenAt) > SEEN_EVERY_MS)
        devices.put({ ...device, seenAt: Date.now() })
    } catch {
      // A full disk is no reason to keep the owner out.
    }
    const { name, powers } = inForce(device)
    return { role: 'device', peer: router, device: id, name, powers }
  }
}
