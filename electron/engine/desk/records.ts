import { resolve } from 'node:path'
import { findCycle } from '#shared/desk/moves'
import type { Card } from '#shared/desk/pages'
import {
  type Attempt,
  describeProblem,
  describeUnknownRole,
  type Model,
  type Post,
  type Problem,
  type Project,
  projectOf,
  type Seat,
  type Task,
} from '#shared/desk/records'
import { Refusal } from '#shared/refusal'
import { expandTilde } from '../home-root'
import type { DeskSettings, Entry } from './entries'

/** Each is a file's path without its extension. */
export const stems = {
  project: (name: string): string => `work/${name}/project`,
  seat: (address: string): string => `work/${projectOf(address)}/seats/${address.split('@')[0]}`,
  task: (ref: string): string => `work/${ref.replace('/', '/tasks/')}`,
  attempt: (ref: string, number: number): string =>
    `work/${ref.replace('/', '/reviews/')}.${number}`,
  post: (id: string): string => `threads/${id}`,
}

export const stemOf = (file: string): string => file.replace(/\.ya?ml$/, '')

/** The Desk as it was last read. */
export class Records {
  readonly dir: string
  readonly projects: Project[] = []
  /** Also of those whose file is broken. */
  readonly projectNames: string[] = []
  readonly seats: Seat[] = []
  readonly tasks = new Map<string, Task>()
  /** By thread, oldest first. */
  readonly threads = new Map<string, Post[]>()
  readonly problems: Problem[] = []
  readonly #entries = new Map<string, Entry>()

  constructor(dir: string, entries: Iterable<Entry>) {
    this.dir = dir
    for (const entry of [...entries].sort((a, b) =>
      a.file.localeCompare(b.file, 'en', { numeric: true }),
    )) {
      if (this.#entries.has(stemOf(entry.file)))
        this.#report(entry.file, 'a .yaml file has the same name')
      else this.#add(entry)
    }
    for (const posts of this.threads.values()) posts.sort((a, b) => a.at - b.at)
    this.#checkDependencies()
    this.#checkRoles()
  }

  entry(stem: string): Entry | undefined {
    return this.#entries.get(stem)
  }

  get settings(): DeskSettings {
    const entry = this.#sound('desk')
    return entry?.kind === 'settings' ? entry.value : { executables: {}, advisor: false }
  }

  /** Those that are enabled, strongest first. */
  get models(): Model[] {
    const entry = this.#sound('models')
    return entry?.kind === 'models' ? entry.value.filter(({ enabled }) => enabled) : []
  }

  project(name: string): Project {
    this.#sound(stems.project(name))
    const project = this.projects.find((one) => one.name === name)
    if (project) return project
    throw new Refusal(
      'not-found',
      `The Desk has no project ${name}. Add it with: muster desk project`,
    )
  }

  seat(address: string): Seat {
    const entry = this.#sound(stems.seat(address))
    if (entry?.kind === 'seat') return entry.value
    throw new Refusal(
      'not-found',
      `The Desk has no seat ${address}. List them with: muster desk seats`,
    )
  }

  /** A bare id is of the `near` project, or else of the only one that has it. */
  task(given: string, near?: string): Task {
    const refs = given.includes('/') ? [given] : this.projectNames.map((name) => `${name}/${given}`)
    const found = refs.filter((ref) => this.entry(stems.task(ref)))
    const ref =
      found.find((one) => one.startsWith(`${near}/`)) ?? (found.length === 1 ? found[0] : undefined)
    const entry = ref ? this.#sound(stems.task(ref)) : undefined
    if (entry?.kind === 'task') return entry.value
    if (found.length > 1) throw new Refusal('invalid', `Say which one: ${found.join(' or ')}.`)
    throw new Refusal('not-found', `The Desk has no task ${given}. List them with: muster desk`)
  }

  card(task: Task): Card {
    const { ref, project, title, state, reason, assignee, coordinator, dependsOn, doneWhen } = task
    const waitsFor = dependsOn.filter((other) => this.tasks.get(other)?.state !== 'done')
    return {
      ref,
      project,
      title,
      state,
      reason,
      assignee,
      coordinator,
      dependsOn,
      waitsFor,
      ready: state === 'todo' && waitsFor.length === 0,
      criteria: doneWhen.length,
      proven: doneWhen.filter(({ proof }) => proof.trim()).length,
    }
  }

  /** Oldest first. `last` also counts one whose file is broken. */
  attempts(ref: string): { attempts: Attempt[]; last: number } {
    const prefix = stems.attempt(ref, 0).slice(0, -1)
    const own = [...this.#entries].filter(
      ([stem]) => stem.startsWith(prefix) && /^\d+$/.test(stem.slice(prefix.length)),
    )
    return {
      attempts: own.flatMap(([, entry]) => (entry.kind === 'attempt' ? entry.value : [])),
      last: Math.max(0, ...own.map(([stem]) => Number(stem.slice(prefix.length)))),
    }
  }

  /** A file that is broken is refused, since to treat it as absent could lose or allow something. */
  #sound(stem: string): Entry | undefined {
    const entry = this.entry(stem)
    if (entry?.kind !== 'problem') return entry
    throw new Refusal('invalid', `${this.dir}/${describeProblem(entry.value)}. Correct that first.`)
  }

  #add(entry: Entry): void {
    this.#entries.set(stemOf(entry.file), entry)
    const { kind, value } = entry
    this.projectNames.push(...(/^work\/([^/]+)\/project\./.exec(entry.file)?.slice(1) ?? []))
    if (kind === 'problem') this.problems.push(value)
    else if (kind === 'seat') this.seats.push(value)
    else if (kind === 'task') this.tasks.set(value.ref, value)
    else if (kind === 'post')
      this.threads.set(value.thread, [...(this.threads.get(value.thread) ?? []), value])
    else if (kind === 'project') {
      const repository = resolve(this.dir, expandTilde(value.repository))
      const root =
        value.worktreeRoot.replace('{repository}', () => repository) || `${repository}.worktrees`
      this.projects.push({
        ...value,
        repository,
        worktreeRoot: resolve(this.dir, expandTilde(root)),
      })
    }
  }

  #checkDependencies(): void {
    for (const { ref, dependsOn } of this.tasks.values())
      for (const other of dependsOn.filter((one) => !this.entry(stems.task(one))))
        this.#report(`${stems.task(ref)}.yaml`, `it depends on ${other}, which is no task`)
    const cycle = findCycle(this.tasks.keys(), (ref) => this.tasks.get(ref)?.dependsOn ?? [])
    if (cycle?.[0])
      this.#report(
        `${stems.task(cycle[0])}.yaml`,
        `its dependencies form a cycle: ${cycle.join(' → ')}`,
      )
  }

  /** A reviewer runs headless, in a role that no project defines. */
  #checkRoles(): void {
    for (const { address, project, role, worktree, retired } of this.seats) {
      const roles = this.projects.find(({ name }) => name === project)?.roles
      if (!roles || !role || !worktree || retired || Object.hasOwn(roles, role)) continue
      this.#report(
        `${stems.seat(address)}.yaml`,
        describeUnknownRole({ name: project, roles }, role),
      )
    }
  }

  #report(file: string, message: string): void {
    this.problems.push({ file, line: null, message })
  }
}
