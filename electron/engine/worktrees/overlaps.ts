import { activityOf } from '#shared/peer'
import { Serial } from '#shared/serial'
import { listOf } from '#shared/wording'
import type { Overlap } from '#shared/worktree'
import type { Core } from '../core'
import { readRepository } from '../fleet/repositories'
import { changedFiles } from '../git/change'
import type { Worktrees } from './worktrees'

/** Peers often start or finish together. */
const SETTLE_MS = 300
/** Of each overlap, so many files are named. */
const NAMED = 50

/**
 * Tells when live peers in different worktrees of one repository have changed the same file. It
 * looks when one starts or stops working, so a fleet at rest runs no git.
 */
export class Overlaps {
  readonly #core: Pick<Core, 'fleet' | 'notices'>
  readonly #worktrees: Worktrees
  readonly #looks = new Serial()
  /** For each peer, its repository and how it stood when that was last due a look. */
  readonly #seen = new Map<string, { root: string | undefined; standing: string }>()
  readonly #due = new Map<string, NodeJS.Timeout>()
  #closed = false

  constructor(core: Pick<Core, 'fleet' | 'notices'>, worktrees: Worktrees) {
    this.#core = core
    this.#worktrees = worktrees
    core.fleet.on('changed', this.#changed).on('removed', this.#changed)
    for (const { id } of core.fleet.all()) this.#changed(id)
  }

  /** Never rejects. */
  look(root: string): Promise<void> {
    return this.#looks.run(() => this.#look(root)).catch(console.error)
  }

  close(): void {
    this.#closed = true
    this.#core.fleet.off('changed', this.#changed).off('removed', this.#changed)
    for (const timer of this.#due.values()) clearTimeout(timer)
  }

  readonly #changed = (id: string): void => {
    const { fleet } = this.#core
    const peer = fleet.find(id) && fleet.view(id)
    if (peer && activityOf(peer.status) === 'working') return
    const before = this.#seen.get(id)
    const root = peer?.repository?.root
    const standing = `${peer?.since} ${peer?.cwd} ${peer?.name} ${root}`
    if (standing === before?.standing) return
    if (peer) this.#seen.set(id, { root, standing })
    else this.#seen.delete(id)
    for (const one of new Set([root, before?.root])) {
      if (!one || this.#due.has(one)) continue
      const look = (): unknown => this.#due.delete(one) && this.look(one)
      this.#due.set(one, setTimeout(look, SETTLE_MS).unref())
    }
  }

  async #look(root: string): Promise<void> {
    const { fleet, notices } = this.#core
    const peers = fleet.views().filter(({ repository }) => repository?.root === root)
    const live = peers
      .filter(({ status }) => status.state === 'live')
      .map((peer) => ({ ...peer, tree: readRepository(peer.cwd)?.gitDir }))
    const folders = new Map(live.map(({ tree, cwd }) => [tree, cwd]))
    const files = new Map<string | undefined, Set<string>>()
    for (const [tree, cwd] of folders.size > 1 ? folders : []) {
      const opened = this.#worktrees.open(cwd)
      // A folder may have gone, or be in the middle of a rebase.
      const paths = await opened.then(({ git, base }) => changedFiles(git, base)).catch(() => [])
      files.set(tree, new Set(paths))
    }
    if (this.#closed) return
    for (const { id, name, overlaps: before } of peers) {
      const own = live.find((peer) => peer.id === id)
      const overlaps = live.flatMap((other): Overlap[] => {
        if (!own || other.tree === own.tree) return []
        const both = [...(files.get(own.tree) ?? [])].filter((path) =>
          files.get(other.tree)?.has(path),
        )
        return both.length > 0 ? [{ peer: other.name, files: both.slice(0, NAMED) }] : []
      })
      fleet.annotate(id, { overlaps })
      for (const { peer, files: both } of overlaps) {
        const known = before.find((earlier) => earlier.peer === peer)?.files ?? []
        const fresh = both.filter((path) => !known.includes(path))
        if (fresh.length > 0 && name < peer)
          notices.add(`${name} and ${peer} have both changed ${listOf(fresh)}.`, id)
      }
    }
  }
}
