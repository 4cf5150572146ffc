import type { PaneSize } from '#shared/pane'
import type { EngineInfo } from '#shared/protocol/events'
import type { Link } from '#shared/protocol/frames'
import { Refusal } from '#shared/refusal'
import { startActivity } from './activity/start'
import { serveApprovals } from './approvals/handlers'
import { Inbox } from './approvals/inbox'
import { standingAnswer } from './approvals/policy'
import { ApprovalStore } from './approvals/store'
import { keepBudget } from './budget/budget'
import type { Core } from './core'
import { serveDesk } from './desk/handlers'
import { loginEnvironment } from './environment/login'
import { Fleet } from './fleet/fleet'
import { serveFleet } from './fleet/handlers'
import { followRepositories } from './fleet/repositories'
import { startHistory } from './history/start'
import type { Home } from './home'
import { serveHosts } from './hosts/start'
import { serveIapeer } from './iapeer/handlers'
import { serveJobs } from './jobs/handlers'
import { keepJumps } from './kept-jumps'
import { Launcher } from './launch/launcher'
import { followConversations } from './lifecycle/conversation'
import { Driver } from './lifecycle/driver'
import { Lifecycle } from './lifecycle/lifecycle'
import { Runs } from './lifecycle/runs'
import { startSupervision } from './lifecycle/start'
import { Limits } from './limits/limits'
import { startMail } from './mail/start'
import { serveMcp } from './mcp/calls'
import { serveMembership } from './members/handlers'
import { Membership } from './members/membership'
import { serveOverview } from './overview'
import { trackFeeds } from './panes/feeds'
import { servePanes } from './panes/handlers'
import { LastScreens } from './panes/last-screens'
import { servePresets } from './presets/handlers'
import { servePrompts } from './prompt/handlers'
import { promptForLaunch } from './prompt/launch'
import { startRecordings } from './recordings/start'
import { serveRelay } from './relay/handlers'
import { serveReviews } from './review/handlers'
import { serveRouters } from './routers/start'
import { serveRules } from './rules/handlers'
import { Referee } from './rules/referee'
import { Rulebook } from './rules/rulebook'
import { serveSchedules } from './schedules/handlers'
import { Credentials } from './server/credentials'
import { Hub } from './server/hub'
import { Notices } from './server/notices'
import { listenOnSocket } from './server/socket-server'
import { serveSettings } from './settings/handlers'
import { SettingsFile } from './settings/settings-file'
import { type OnClose, Sittings } from './sittings'
import { Disk } from './store/disk'
import { serveStore } from './store/handlers'
import { lockHome } from './store/lock'
import { Reader } from './store/reader'
import { keepRoster } from './store/recovery/mirror'
import { explainFailedStart, explainFailure, startStore } from './store/start'
import { Store } from './store/store'
import { jobsOnThreads } from './store/thread/start'
import { serveWorkspaces } from './workspaces/handlers'
import { serveWorktrees } from './worktrees/handlers'

interface EngineOptions {
  home: Home
  host: EngineInfo['host']
}

export interface Engine {
  /** The owner's link, for a host that is also a client. Null while the database is replaced. */
  connect(): Link | null
  /** Peers go on running. */
  close(): Promise<void>
  readonly closed: Promise<void>
}

/** Throws a `conflict` refusal if the home has an engine already. */
export async function startEngine(options: EngineOptions): Promise<Engine> {
  const { home } = options
  let unlock = (): void => {}
  try {
    home.prepare()
    unlock = lockHome(home)
    const store = new Store(home, jobsOnThreads())
    const sittings = new Sittings(store, (onClose) => assemble(options, { store, close, onClose }))
    let beginClosing = (): void => {}
    const closed = new Promise<void>((resolve) => {
      beginClosing = resolve
    }).then(() => sittings.close().finally(unlock))
    const close = (): Promise<void> => {
      beginClosing()
      return closed
    }
    await sittings.open()
    return { close, closed, connect: () => sittings.connect() }
  } catch (error) {
    unlock()
    throw explainFailedStart(home.root, error)
  }
}

/** Makes each feature and hands it what it needs. They close in the reverse order. */
async function assemble(
  { home, host }: EngineOptions,
  { store, close, onClose }: { store: Store; close(): Promise<void>; onClose: OnClose },
): Promise<Hub> {
  onClose(keepJumps(home))
  const disk = new Disk(home.root)
  const hub = new Hub((error) => explainFailure(store, disk, error))
  // Later, so that the caller gets its answer first.
  hub.handle('engine.shutdown', () => void setImmediate(close))
  const notices = new Notices(hub)
  const notify = notices.add
  const database = await startStore({ store, disk, notify, onClose })
  const settings = new SettingsFile(home.settings, notify)
  onClose(() => settings.close())
  void loginEnvironment().then(({ problem }) => {
    if (problem)
      notify(`Peers get Muster's own environment and not your login shell's, because ${problem}.`)
  })

  const fleet = new Fleet(database, notify, disk.eventually)
  const runs = new Runs()
  const reader = new Reader(home.database)
  onClose(() => reader.close())
  const core: Core = {
    home,
    hub,
    database,
    reader,
    disk,
    settings,
    notices,
    fleet,
    runs,
    onClose,
  }
  const lastScreens = new LastScreens(home)
  const feedOf = trackFeeds(fleet, runs, lastScreens)
  const launcher = new Launcher(home, settings, fleet)
  const paneSize = (peer: string): PaneSize => feedOf(peer).size
  const driver = new Driver({
    home,
    fleet,
    runs,
    launcher,
    lastScreens,
    paneSize,
    promptFor: (peer) => promptForLaunch(home, fleet.all(), fleet.get(peer)),
  })
  const lifecycle = new Lifecycle({ fleet, runs, settings, driver, disk, notify })
  const approvals = new ApprovalStore(database, reader)
  const rulebook = new Rulebook(database, fleet, notify)
  const referee = new Referee(home, fleet)
  const inbox = new Inbox({
    fleet,
    runs,
    settings,
    disk,
    store: approvals,
    risksOf: (ask, peer) => referee.risksOf(ask, peer),
    policies: [(approval) => referee.ruling(rulebook.all(), approval), standingAnswer],
  })
  onClose(() => inbox.close())
  followConversations(fleet, runs)
  onClose(followRepositories(fleet))

  serveOverview(hub, { home, host, fleet, inbox, settings, notices })
  serveSettings(hub, settings)
  serveStore(core, store)
  servePanes(hub, { fleet, runs, lastScreens, feedOf, inbox })
  serveApprovals(hub, inbox, fleet)
  serveRules(hub, { rulebook, referee, inbox, fleet })

  let stopListening = (): void => {}
  // Clients go last, so that one that sees its link close finds the peers free for the next engine.
  onClose(() => stopListening())
  onClose(() => lifecycle.close())
  // These close before the lifecycle, whose refusals they would take for failures.
  onClose(servePrompts(hub, { home, database, fleet, runs, lifecycle, notify }))
  const membership = new Membership(home.membership, notify)
  const { post, outbox, guests, guestWith, guestNames } = startMail(core, membership, (peer) =>
    lifecycle.wake(peer),
  )
  onClose(keepRoster({ roster: store.roster, disk, fleet, rulebook, guests }))
  const worktrees = serveWorktrees(core)
  serveWorkspaces(core, serveFleet(core, { launcher, worktrees, guestNames }))
  servePresets(core)
  const deviceOf = serveRouters(core)
  serveSchedules(core, post)
  serveReviews(core, post, worktrees)
  serveDesk(core, { post, worktrees })
  onClose(serveIapeer(hub, fleet, guestNames))
  const beginSupervising = startSupervision(core, { lifecycle, post, feedOf })
  const usage = startHistory(core, lifecycle)
  const limits = new Limits({ ...core, lifecycle, post })
  onClose(() => limits.close())
  const journal = startActivity(core, { inbox, post })
  startRecordings(core, journal)
  keepBudget(core, { usage, post })
  const relay = serveRelay(core, membership, outbox)
  serveMembership(core, { membership, post, outbox, guests, rulebook, relay })
  serveJobs(core, { membership, relay, inbox, journal, post, outbox })
  const connectHosts = serveHosts(core, {
    membership,
    inbox,
    rulebook,
    journal,
    post,
    outbox,
    spentHere: () => usage.today(),
  })
  await lifecycle.reattach()
  onClose(referee.whenReady(() => inbox.review()))
  stopListening = await listenOnSocket({
    path: home.engineSocket,
    hub,
    credentials: new Credentials(home, fleet, { guestWith, deviceOf }),
    serveMcp: (call) => serveMcp(core, call),
    serveHook: async (peer, path, signal) => {
      const { session } = runs.require(fleet.get(peer))
      if (!session.serveHook) throw new Refusal('forbidden', 'This runtime has no hooks.')
      return session.serveHook(path, signal)
    },
  })
  beginSupervising()
  limits.begin()
  post.begin()
  connectHosts()
  relay.begin()
  return hub
}
