import { existsSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import type { Workspace, WorkspaceChoice } from '#shared/host'
import type { Params } from '#shared/protocol/commands'
import { messageOf, Refusal } from '#shared/refusal'
import { Name } from '#shared/words'
import type { Core } from '../core'
import { loginEnvironment } from '../environment/login'
import { checkFolder } from '../fleet/checks'
import { Git } from '../git/git'
import { expandTilde } from '../home-root'
import { keepClean } from './upkeep'

async function originOf(path: string): Promise<{ git: Git; origin: string } | null> {
  const git = await Git.asOwner(path, (await loginEnvironment()).env).catch(() => null)
  const origin = await git?.ask('remote', 'get-url', 'origin')
  return git && origin ? { git, origin } : null
}

/** The folders that this machine offers, a peer's start in one, and their clean-up. It wraps `peer.add`. */
export function serveWorkspaces(
  core: Core,
  checkNewPeer: (params: Params<'peer.add'>) => void,
): void {
  const { hub, settings } = core
  const declared = (): [string, string][] =>
    Object.entries(settings.current.workspaces).flatMap(([name, path]): [string, string][] =>
      Name.safeParse(name).success && isAbsolute(expandTilde(path))
        ? [[name, resolve(expandTilde(path))]]
        : [],
    )
  const pathOf = (name: string): string => {
    const [, path] = declared().find(([other]) => other === name) ?? []
    if (path) return path
    const names = declared()
      .map(([other]) => other)
      .join(', ')
    throw new Refusal(
      'not-found',
      `There is no workspace ${name}. ${names ? `Choose from: ${names}.` : 'Declare one with: muster workspace add'}`,
    )
  }
  const view = async ([name, path]: [string, string]): Promise<Workspace> => {
    try {
      checkFolder(path)
      return { name, path, hasOrigin: (await originOf(path)) !== null, problem: null }
    } catch (error) {
      return { name, path, hasOrigin: false, problem: messageOf(error) }
    }
  }

  hub.handle('workspace.list', () => Promise.all(declared().map(view)))
  hub.handle('workspace.add', ({ name, path: given }) => {
    if (!isAbsolute(expandTilde(given)))
      throw new Refusal('invalid', 'Give the folder as an absolute path, or from ~.')
    if (Object.hasOwn(settings.current.workspaces, name))
      throw new Refusal(
        'conflict',
        `There is already a workspace ${name}. Remove it first, or choose another name.`,
      )
    const path = resolve(expandTilde(given))
    checkFolder(path)
    settings.update({ workspaces: { ...settings.current.workspaces, [name]: path } })
    return view([name, path])
  })
  hub.handle('workspace.remove', ({ name }) => {
    pathOf(name)
    const { [name]: _removed, ...workspaces } = settings.current.workspaces
    settings.update({ workspaces })
  })

  const sourceOf = async ({ name }: WorkspaceChoice): Promise<{ git: Git; origin: string }> => {
    const source = await originOf(pathOf(name))
    if (source) return source
    throw new Refusal(
      'invalid',
      `The workspace ${name} has no origin to clone. Start the peer in it, or in a worktree.`,
    )
  }
  hub.wrap('peer.preflight', async (params, _, local) => {
    if (params.workspace?.clone) await sourceOf(params.workspace)
    return local(params.workspace && { ...params, cwd: pathOf(params.workspace.name) })
  })
  hub.wrap('peer.add', async (params, _, local) => {
    const { workspace, name, worktree } = params
    if (!workspace?.clone) return local(workspace && { ...params, cwd: pathOf(workspace.name) })
    if (worktree)
      throw new Refusal('invalid', 'A fresh clone is its own already, and needs no worktree.')
    const { git, origin } = await sourceOf(workspace)
    const free = (number: number): string => {
      const folder = join(`${git.root}.clones`, number > 1 ? `${name}-${number}` : name)
      return existsSync(folder) ? free(number + 1) : folder
    }
    const cwd = free(1)
    // A peer that would be refused gets no clone.
    checkNewPeer({ ...params, cwd: pathOf(workspace.name) })
    await git.must(`clone the origin of ${workspace.name}`, 'clone', '--quiet', '--', origin, cwd)
    return local({ ...params, cwd })
  })

  keepClean(core, declared)
}
