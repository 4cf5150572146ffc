import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'
import type { Project } from '#shared/desk/records'
import { isWithin } from '#shared/paths'
import type { Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import type { Actor } from './desk'
import { patchesOf } from './entries'
import { COORDINATOR, type Office } from './office'
import { type Records, stems } from './records'
import reviewMethod from './starters/review-method.md?raw'

export const methodFile = (project: string): string => `work/${project}/review-method.md`

/** The Desk names commands that Muster runs, so it must not lie where the agents work. */
export function usableProject({ home }: Office, records: Records, name: string): Project {
  const project = records.project(name)
  requireApart(records.dir, home.root, [project.repository, project.worktreeRoot])
  return project
}

function requireApart(desk: string, home: string, places: string[]): void {
  const isIn = (folder: string): boolean => isWithin(destinationOf(folder), desk)
  const holder = isIn(home) ? undefined : places.find(isIn)
  if (holder)
    throw new Refusal(
      'forbidden',
      `The Desk lies in ${holder}, where seats work. Keep it apart from the code.`,
    )
}

export async function addProject(
  office: Office,
  actor: Actor,
  params: Params<'desk.addProject'>,
): Promise<Project> {
  const { name, gates = [], finalReview = false } = params
  const { git } = await office.worktrees.open(params.repository)
  const root = params.worktreeRoot ?? `${git.root}.worktrees`
  const roles = {
    [COORDINATOR]: { address: `${COORDINATOR}@{project}`, worktree: '{repository}' },
    driver: {
      address: 'driver.{name}@{project}',
      branch: 'delivery/{name}',
      base: (await git.branch()) ?? 'main',
      worktree: '{worktree_root}/{name}',
    },
  }
  const records = await office.desk.change(actor, ({ dir }) => {
    requireApart(dir, office.home.root, [git.root, root])
    const fields = {
      repository: git.root,
      worktree_root: root,
      gates,
      final_review: finalReview,
      roles,
    }
    const method = existsSync(join(dir, methodFile(name)))
      ? []
      : [{ file: methodFile(name), text: reviewMethod }]
    return {
      message: `Add the project ${name}`,
      writes: [{ stem: stems.project(name), create: true, patches: patchesOf(fields) }, ...method],
    }
  })
  return records.project(name)
}
