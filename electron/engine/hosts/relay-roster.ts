import { existsSync, rmSync } from 'node:fs'
import { z } from 'zod'
import { chore } from '#shared/chore'
import { CONSOLE } from '#shared/host'
import { LOCAL_HOST } from '#shared/peer'
import { Client } from '#shared/protocol/client'
import type { Params } from '#shared/protocol/commands'
import { messageOf, Refusal } from '#shared/refusal'
import { RelayAddress, RelayKeys } from '#shared/relay'
import { Serial } from '#shared/serial'
import type { Core } from '../core'
import { readRecord, writeRecord } from '../files/record-file'
import type { Membership } from '../members/membership'
import { directLink } from '../server/direct-link'
import { gather } from './calls'
import type { Hosts, Remote } from './hosts'

/** A new field needs a default. */
export const RelayChoice = z.object({ keeper: z.string(), address: RelayAddress, keys: RelayKeys })
type RelayChoice = z.infer<typeof RelayChoice>

type Callable = Pick<Client, 'call'>

/**
 * The console's say on the relay: where it is, and who is let in. It is brought about whenever a
 * host or the keeper is in reach. Gives the way to tell the keeper now.
 */
export function keepRelayRoster(
  core: Core,
  hosts: Hosts,
  membership: Membership,
): () => Promise<void> {
  const { hub, home, notices } = core
  const file = home.relayFile('choice.json')
  let choice: RelayChoice | null = readRecord(file, RelayChoice, notices.add)
  const here: Callable = {
    call: (name, params) => {
      const client = new Client(directLink(hub, { role: 'owner' }))
      return client.call(name, params).finally(() => client.close())
    },
  }
  const engineOf = (name: string): Callable =>
    name === LOCAL_HOST ? here : hosts.get(name).link.require()

  const noteMembers = (): void => {
    const members = hosts
      .records()
      .map(({ name, keys }) => [name, (choice && keys?.signer) ?? null])
    if (members.length > 0 || choice)
      membership.lead({ [CONSOLE]: choice?.keys.signer ?? null, ...Object.fromEntries(members) })
    else if (membership.self === CONSOLE) membership.leave()
  }
  const turns = new Serial()
  const tellKeeper = (): Promise<void> =>
    turns.run(async () => {
      if (!choice) return
      const users = hosts.records().flatMap(({ name, keys }) => (keys ? [[name, keys.user]] : []))
      await engineOf(choice.keeper).call('relay.users', {
        users: { [CONSOLE]: choice.keys.user, ...Object.fromEntries(users) },
      })
    })
  const placeOf = (name: string): Params<'relay.join'> => ({
    place: choice && { ...choice.address, name, consoleSigner: choice.keys.signer },
  })

  const admit = async ({ name, link }: Remote): Promise<void> => {
    const { visit } = link
    if (!visit) return
    const { keys: known, revoked } = hosts.record(name)
    const wanted = choice !== null && !revoked
    const keys = wanted ? await visit.call('relay.keys', { fresh: known === null }) : null
    if (hosts.record(name).revoked !== revoked) return
    if (keys?.user !== known?.user) hosts.update(name, { keys })
    const keeperIsInReach =
      choice?.keeper === LOCAL_HOST ||
      hosts.all().some((one) => one.name === choice?.keeper && one.link.visit)
    if (keeperIsInReach) await tellKeeper()
    await visit.call('relay.join', wanted ? placeOf(name) : { place: null })
  }
  const admissions = new WeakMap<Remote, Serial>()
  const admitInTurn = (remote: Remote): Promise<void> | undefined =>
    admissions.get(remote)?.run(() => admit(remote))
  const admitAll = (): Promise<unknown> => Promise.allSettled(hosts.all().map(admitInTurn))

  hosts.on('changed', noteMembers)
  hosts.on('added', (remote) => {
    admissions.set(remote, new Serial())
    remote.link.on('visit', (visit) =>
      visit.on('relay.changed', () => hub.broadcast('relay.changed', {})),
    )
    const failed = (error: unknown): boolean => {
      if (remote.link.visit)
        console.error(`Cannot admit ${remote.name} to the relay: ${messageOf(error)}`)
      return remote.link.visit !== null
    }
    remote.link.on(
      'online',
      chore(async () => admitInTurn(remote), failed),
    )
  })

  hub.wrap('relay.status', async (_, __, local) => {
    const [status, others] = await Promise.all([local(), gather(hosts, 'relay.status', {})])
    const cutOff = others.flatMap(({ remote, result }) =>
      result && !result.connected ? { host: remote.name, problem: result.problem } : [],
    )
    return status && { ...status, cutOff, keeper: choice?.keeper ?? null }
  })
  hub.handle('relay.set', async ({ keeper, setup }) => {
    membership.requireConsole()
    const { file: written, ...address } = await engineOf(keeper).call('relay.init', setup)
    choice = writeRecord(file, {
      keeper,
      address,
      keys: await here.call('relay.keys', { fresh: false }),
    })
    noteMembers()
    await tellKeeper()
    await here.call('relay.join', placeOf(CONSOLE))
    await admitAll()
    return { ...address, keeper, connected: false, problem: null, cutOff: [], file: written }
  })
  hub.handle('relay.unset', async () => {
    if (!existsSync(file)) throw new Refusal('not-found', 'No relay is set.')
    rmSync(file)
    choice = null
    for (const { name } of hosts.records()) hosts.update(name, { keys: null, revoked: false })
    noteMembers()
    await here.call('relay.join', { place: null })
    await admitAll()
  })
  hub.handle('relay.revoke', async ({ name, revoked }) => {
    if (!choice)
      throw new Refusal('not-found', 'No relay is set. Set one up with: muster relay init')
    if (hosts.record(name).revoked !== revoked) hosts.update(name, { keys: null, revoked })
    await tellKeeper().catch((error: unknown) => {
      throw new Refusal(
        'failed',
        `The relay will be told once its host is in reach. ${messageOf(error)}`,
      )
    })
    // One that has been revoked need not answer.
    const admitting = admitInTurn(hosts.get(name))
    if (revoked) admitting?.catch(() => {})
    else await admitting
    return hosts.view(name)
  })
  hub.wrap('host.remove', (params, _, local) => {
    if (params.name !== choice?.keeper) return local()
    throw new Refusal(
      'conflict',
      `${params.name} runs the relay. Move that, or end it with: muster relay off`,
    )
  })
  return tellKeeper
}
