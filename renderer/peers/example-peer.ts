import { DEFAULT_CONFIG, LOCAL_HOST, type Peer } from '#shared/peer'

/** A peer for unit tests. Its id is its name, which keeps expectations readable. */
export function examplePeer(name: string, changes: Partial<Peer> = {}): Peer {
  return {
    ...DEFAULT_CONFIG,
    id: name,
    name,
    runtime: 'example',
    cwd: '/srv/project',
    host: LOCAL_HOST,
    status: { state: 'asleep' },
    since: 0,
    sessionId: null,
    lastExit: null,
    envNames: [],
    leniency: null,
    restartNeeded: false,
    prompt: { drifted: false, problem: null },
    reloadWaitsFor: null,
    launchEnv: null,
    repository: null,
    overlaps: [],
    seat: null,
    report: null,
    task: null,
    lastMessage: null,
    unread: 0,
    mail: { waiting: 0, reason: null },
    limit: null,
    failedOverFrom: null,
    ownSettings: null,
    usage: null,
    pinned: false,
    muted: false,
    position: 0,
    ...changes,
  }
}
