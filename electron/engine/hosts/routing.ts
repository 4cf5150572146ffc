import { splitName } from '#shared/host'
import { LOCAL_HOST } from '#shared/peer'
import type { CommandName, Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import type { Core } from '../core'
import type { Caller, Connection } from '../server/hub'
import { callHost, gather, whoeverHas } from './calls'
import type { Hosts, Remote } from './hosts'
import { ssh } from './ssh'

/** These name a peer, and have ways of their own, or are answered from the console's own records. */
const NOT_PASSED_ON: CommandName[] = [
  'pane.watch',
  'pane.terminal',
  'pane.paste',
  'audit.search',
  'activity.search',
]

/** The link to a host has the owner's powers there, so nobody else's call may take it. */
function reachesHosts({ role }: Caller): boolean {
  return role === 'owner' || role === 'router' || role === 'device'
}

/** Sends a call to the host that it names, or whose peer it is about. */
export function routeCalls({ hub, home }: Core, hosts: Hosts): void {
  const onlyWorkspaces = (name: string): Refusal =>
    new Refusal(
      'invalid',
      `A peer on ${name} works in one of its workspaces. List them with: muster workspace --host ${name}`,
    )

  const passOn = async (
    remote: Remote,
    name: CommandName,
    given: unknown,
    connection: Connection,
  ): Promise<unknown> => {
    if (name === 'peer.add' || name === 'peer.preflight') {
      const params = given as Params<'peer.add'>
      if (!params.workspace) throw onlyWorkspaces(remote.name)
      const stop = remote.link
        .require()
        .on('worktree.output', (output) => hub.tell(connection, 'worktree.output', output))
      return callHost(remote, name, params).finally(stop)
    }
    if (name === 'peer.update') {
      const { peer, changes } = given as Params<'peer.update'>
      if (changes.cwd !== undefined && changes.cwd !== remote.mirror.peer(peer)?.cwd)
        throw onlyWorkspaces(remote.name)
    }
    return callHost(remote, name, given as Params<typeof name>)
  }

  hub.reroute(({ name, params, host }, connection) => {
    const { caller } = connection
    if (host && host !== LOCAL_HOST) {
      if (caller.role !== 'owner') throw new Refusal('forbidden', 'Only the owner may name a host.')
      // What these give is run on this machine, or holds this connection's own state.
      if (/^(pane|host|fleet)\./.test(name)) throw new Refusal('invalid', `${name} takes no host.`)
      return passOn(hosts.get(host), name, params, connection)
    }
    const peer = typeof params === 'object' && params && 'peer' in params ? params.peer : null
    const remote = reachesHosts(caller) && !NOT_PASSED_ON.includes(name) && hosts.ofPeer(peer)
    return remote ? passOn(remote, name, params, connection) : null
  })

  // The command is the console's own. What the host said of it is read only by the host's shell.
  hub.wrap('pane.terminal', ({ peer, kind }, _, local) => {
    const remote = hosts.ofPeer(peer)
    if (!remote) return local()
    const { terminal } = remote.link.require().line
    return ssh(home, 'terminal', hosts.record(remote.name).target, `${terminal} ${peer} ${kind}`)
  })

  const byHost = (peers: string[]): [Remote | undefined, string[]][] => {
    const groups = new Map<Remote | undefined, string[]>()
    for (const peer of peers) {
      const remote = hosts.ofPeer(peer)
      groups.set(remote, [...(groups.get(remote) ?? []), peer])
    }
    return [...groups]
  }
  hub.wrap('peer.reorder', async ({ peers }, _, local) => {
    const steps = byHost(peers).map(([remote, own]) =>
      remote ? remote.link.visit?.call('peer.reorder', { peers: own }) : local({ peers: own }),
    )
    await Promise.all(steps)
  })
  hub.wrap('prompt.reload', async ({ peers, cancel }, _, local) => {
    const steps = byHost(peers).map(([remote, own]) =>
      remote
        ? callHost(remote, 'prompt.reload', { peers: own, cancel })
        : local({ peers: own, cancel }),
    )
    await Promise.all(steps)
  })

  for (const name of ['review.get', 'review.cancel', 'review.send'] as const) {
    hub.wrap(name, async (params, { caller }, local) =>
      reachesHosts(caller) ? (await whoeverHas(hosts, name, params, local)).result : local(),
    )
  }

  hub.wrap('usage.days', async (params, _, local) => {
    const [own, others] = await Promise.all([local(), gather(hosts, 'usage.days', params)])
    const rows = others.flatMap(({ remote, result }) =>
      result.map((row) => ({ ...row, name: `${remote.name}/${splitName(row.name).own}` })),
    )
    return [...own, ...rows].sort((a, b) => a.day.localeCompare(b.day))
  })
  hub.wrap('history.search', async (params, _, local) => {
    if (params.peer) return local()
    const [own, others] = await Promise.all([local(), gather(hosts, 'history.search', params)])
    const theirs = others.flatMap(({ remote, result }) =>
      result.hits.filter(({ peer }) => remote.mirror.peer(peer)),
    )
    if (theirs.length === 0) return own
    const hits = [...own.hits, ...theirs].sort((a, b) => (b.at ?? 0) - (a.at ?? 0))
    const more = own.more || others.some(({ result }) => result.more) || hits.length > params.limit
    return { hits: hits.slice(0, params.limit), more }
  })
}
