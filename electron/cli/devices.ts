import type { Command } from 'commander'
import { renderUnicodeCompact } from 'uqr'
import type { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import {
  type Device,
  describePowers,
  isLocalLink,
  LOCAL_LINK_ADVICE,
  type Power,
} from '#shared/router'
import { localTime } from '#shared/time/local-time'
import { withEngine, withPeer } from './connection'
import { dataCommand, defaultCommand, type JsonOption, print, table } from './output'
import { mayOption } from './router-options'

type DeviceOptions = JsonOption & { may?: Power[]; name?: string }

/** White on black whatever the terminal's theme, since the drawn squares are the light ones. */
const QR_COLOURS = ['\x1b[97;40m', '\x1b[0m']

/** Fields may be added, but never removed or changed. */
async function rowsOf(engine: Client): Promise<(Omit<Device, 'account'> & { routerId: string })[]> {
  const [devices, peers] = await Promise.all([
    engine.call('device.list', {}),
    engine.call('peer.list', {}),
  ])
  return devices.map(({ id, name, router, powers, pairedAt, seenAt }) => ({
    id,
    name,
    powers,
    pairedAt,
    seenAt,
    routerId: router,
    router: peers.find((peer) => peer.id === router)?.name ?? router,
  }))
}

async function named(engine: Client, given: string): Promise<Device> {
  const found = (await engine.call('device.list', {})).filter(
    ({ id, name }) => given === id || given === name,
  )
  const [device, other] = found
  if (device && !other) return device
  const fault = other
    ? `Several devices are named ${given}, so give an id`
    : `There is no device ${given}`
  throw new Refusal('not-found', `${fault}. List them with: muster device`)
}

export function addDeviceCommands(program: Command): void {
  const group = program
    .command('device')
    .description('pair phones and accounts with a router, or revoke them')

  defaultCommand(group, 'ls', 'list the devices').action(async (options: JsonOption) => {
    const devices = await withEngine(rowsOf)
    const rows = devices.map(({ id, name, router, powers, seenAt }) => [
      id,
      name,
      router,
      describePowers(powers),
      localTime(seenAt),
    ])
    const none = 'No devices. Pair one with: muster device pair ROUTER'
    print(options, devices, table(['ID', 'NAME', 'ROUTER', 'MAY', 'SEEN'], rows, none))
  })

  dataCommand(group, 'pair <router>', 'show a QR code that pairs one device, within five minutes')
    .addOption(mayOption('what it may do (view and approve unless given)'))
    .action(pair)

  dataCommand(group, 'set <device>', 'change what a device may do, or its name')
    .addOption(mayOption('what it may do'))
    .option('--name <name>', 'a new name')
    .action(async (given: string, options: DeviceOptions, command: Command) => {
      if (!options.may && options.name === undefined) command.error('error: give --may or --name')
      const row = await withEngine(async (engine) => {
        const { id } = await named(engine, given)
        await engine.call('device.update', { id, name: options.name, powers: options.may })
        return (await rowsOf(engine)).find((one) => one.id === id)
      })
      print(options, row, `${row?.name} may ${describePowers(row?.powers ?? [])}.`)
    })

  dataCommand(group, 'revoke <device>', 'disconnect a device, for good').action(
    async (given: string, options: JsonOption) => {
      const { id, name } = await withEngine(async (engine) => {
        const device = await named(engine, given)
        await engine.call('device.revoke', { id: device.id })
        return device
      })
      print(options, { id, name }, `${name} is revoked.`)
    },
  )
}

async function pair(name: string, options: DeviceOptions): Promise<void> {
  const invitation = await withPeer(name, async (engine, peer) => {
    const powers = options.may ?? peer.powers.filter((power) => power !== 'type')
    return { ...(await engine.call('device.invite', { router: peer.id, powers })), powers }
  })
  const { code, link, powers } = invitation
  if (!options.json && link) {
    const [on, off] = process.stdout.isTTY ? QR_COLOURS : ['', '']
    for (const line of renderUnicodeCompact(link, { border: 2 }).split('\n'))
      console.log(`${on}${line}${off}`)
  }
  const lines = [
    link && `Scan that, or open ${link}`,
    `The code ${code} works once, for five minutes. The device may then ${describePowers(powers)}.`,
    link && isLocalLink(link) && LOCAL_LINK_ADVICE,
  ]
  print(options, invitation, lines.filter(Boolean).join('\n'))
}
