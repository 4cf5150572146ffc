import type { Core } from '../core'
import { Delivery, type Subject } from './delivery'
import { Overlaps } from './overlaps'
import { Worktrees } from './worktrees'

export function serveWorktrees(core: Core): Worktrees {
  const { hub, fleet } = core
  const worktrees = new Worktrees(core)
  const delivery = new Delivery(worktrees)
  const overlaps = new Overlaps(core, worktrees)
  core.onClose(() => overlaps.close())

  const lookAround = async (peer: string): Promise<void> => {
    const root = fleet.find(peer) && fleet.view(peer).repository?.root
    if (root) await overlaps.look(root)
  }
  const subjectOf = ({ peer, revision }: { peer: string; revision?: string }): Subject => ({
    cwd: fleet.get(peer).config.cwd,
    revision,
  })

  hub.handle('worktree.list', () =>
    worktrees.register.all().map((one) => ({ ...one, peers: worktrees.peersIn(one.path) })),
  )
  hub.handle('worktree.script', ({ repository }) => worktrees.scriptOf(repository))
  hub.handle('worktree.remove', ({ path }) => worktrees.remove(path))

  hub.handle('changes.get', async ({ peer }) => {
    const [changes] = await Promise.all([
      delivery.changes(subjectOf({ peer }).cwd),
      lookAround(peer),
    ])
    return changes
  })
  hub.handle('changes.commit', async (params) => ({
    commit: await delivery.commit(subjectOf(params), params.message),
  }))
  hub.handle('changes.merge', async (params) => {
    const merged = await delivery.merge(subjectOf(params), params.into)
    await lookAround(params.peer)
    return merged
  })
  hub.handle('changes.push', (params) => delivery.push(subjectOf(params)))
  hub.handle('changes.pullRequest', async (params) => ({
    url: await delivery.openPullRequest(subjectOf(params), params.title, params.body),
  }))
  return worktrees
}
