import { z } from 'zod'
import { describeIssue, Refusal } from '#shared/refusal'
import { Worktree } from '#shared/worktree'
import { editJsonFile, readJsonFile } from '../files/json-file'

const Stored = z.object({
  /** By path. */
  made: z.record(z.string(), Worktree.omit({ path: true })).default({}),
  /** The digest of the set-up script that the owner has accepted, by repository. */
  accepted: z.record(z.string(), z.string()).default({}),
})

/** The worktrees that Muster has made. It is in `MUSTER_HOME`, where no repository can add to it. */
export class Register {
  readonly #file: string

  constructor(file: string) {
    this.#file = file
  }

  all(): Worktree[] {
    return Object.entries(this.#read().made).map(([path, made]) => ({ path, ...made }))
  }

  at(path: string): Worktree | undefined {
    return this.all().find((worktree) => worktree.path === path)
  }

  add({ path, ...made }: Worktree): void {
    editJsonFile(this.#file, ['made', path], made)
  }

  remove(path: string): void {
    editJsonFile(this.#file, ['made', path], undefined)
  }

  accepts(repository: string, digest: string): boolean {
    return this.#read().accepted[repository] === digest
  }

  accept(repository: string, digest: string): void {
    editJsonFile(this.#file, ['accepted', repository], digest)
  }

  #read(): z.infer<typeof Stored> {
    const { data, error } = Stored.safeParse(readJsonFile(this.#file))
    if (data) return data
    throw new Refusal('invalid', `In ${this.#file}, ${describeIssue(error)}.`)
  }
}
