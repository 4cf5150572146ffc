import type { Check } from '#shared/host'
import { messageOf } from '#shared/refusal'
import type { Spent } from '#shared/usage'
import type { Journal } from '../activity/journal'
import type { Inbox } from '../approvals/inbox'
import { buildOnDisk } from '../build'
import type { Core } from '../core'
import type { Outbox } from '../mail/outbox'
import type { PostOffice } from '../mail/post-office'
import type { Membership } from '../members/membership'
import { runBounded } from '../processes/bounded'
import type { Rulebook } from '../rules/rulebook'
import { check, checkRelay, checkRuntime } from './checks'
import { showHostsFleets } from './fleet-view'
import { forwardMail } from './forwarding'
import { Hosts, type Remote } from './hosts'
import { showHostsMail } from './mail-view'
import { routePanes } from './panes'
import { copyRecords } from './records'
import { keepRelayRoster } from './relay-roster'
import { routeCalls } from './routing'
import { routeRules } from './rules'
import { ssh } from './ssh'

const LOGOUT = { maxBytes: null, limitMs: 5000 }

interface HostParts {
  membership: Membership
  inbox: Inbox
  rulebook: Rulebook
  journal: Journal
  post: PostOffice
  outbox: Outbox
  spentHere(): Spent
}

async function checkHost({ link }: Remote): Promise<Check[]> {
  const visit = link.require()
  const [{ version, build, host }, runtimes, relay] = await Promise.all([
    visit.call('engine.info', {}),
    visit.call('runtime.inspect', {}),
    visit.call('relay.status', {}),
  ])
  const engine =
    build === buildOnDisk()
      ? check('engine', 'ok', `${version}, with its command line at ${visit.line.cli}`)
      : check(
          'engine',
          'warn',
          `${version} is another build than the console's. Restart its ${host === 'window' ? 'window' : 'service'}.`,
        )
  return [...visit.line.checks, engine, ...runtimes.map(checkRuntime), ...checkRelay(relay)]
}

/** The console's side of other machines. It wraps handlers, so it comes after them. Gives the way to connect. */
export function serveHosts(core: Core, parts: HostParts): () => void {
  const { hub, home, fleet, onClose } = core
  const { membership, inbox, rulebook, journal, post, outbox } = parts
  const hosts = new Hosts({
    ...core,
    membership,
    isOwn: (id) => fleet.find(id) !== undefined || inbox.isOwn(id),
  })
  onClose(() => hosts.close())

  hub.handle('host.list', () => hosts.views())
  hub.handle('host.add', async (host) => checkHost(await hosts.add(host)))
  hub.handle('host.check', ({ name }) => checkHost(hosts.get(name)))
  hub.handle('host.connect', async ({ name }) => {
    await hosts.get(name).link.connect()
    return hosts.view(name)
  })
  hub.handle('host.terminal', ({ target }) => ssh(home, 'login', target, 'exit'))
  hub.handle('host.remove', async ({ name }) => {
    const { target, keys } = hosts.record(name)
    const { visit } = hosts.get(name).link
    const left =
      visit &&
      !visit.line.lags() &&
      (await visit.call('member.leave', {}).then(
        () => true,
        () => false,
      ))
    hosts.remove(name)
    void ssh(home, 'logout', target).then(
      (command) => runBounded({ ...command, ...LOGOUT }),
      () => {},
    )
    const undone = left
      ? []
      : [
          `${name} could not be told, and keeps the owner's mail for this console. Run there: muster host leave`,
        ]
    if (keys)
      await tellKeeper().catch((error) =>
        undone.push(`The relay lets it in until its own host is in reach. ${messageOf(error)}`),
      )
    return undone
  })

  routeCalls(core, hosts)
  routePanes(core, hosts, inbox)
  routeRules(core, hosts, rulebook, inbox)
  showHostsFleets(core, hosts, inbox, parts.spentHere)
  showHostsMail(core, hosts, membership, post)
  copyRecords(core, hosts, inbox, journal)
  const tellKeeper = keepRelayRoster(core, hosts, membership)
  forwardMail(hosts, membership, outbox)
  return () => hosts.begin()
}
