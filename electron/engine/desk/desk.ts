import { lstatSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { destinationOf } from '#adapters/edit-diff'
import { describeProblem } from '#shared/desk/records'
import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { loginEnvironment } from '../environment/login'
import { editJsonFile, readJsonFile } from '../files/json-file'
import { withLock } from '../files/lock'
import { bytesOf, replaceFile } from '../files/replace'
import { decodeText, encodeLike } from '../files/text'
import { SETTLE_MS, Watches } from '../files/watch'
import { Git } from '../git/git'
import type { Home } from '../home'
import { Clerk } from './clerk'
import { type Entry, type Patch, stampOf } from './entries'
import { found, isDesk } from './founding'
import { Records } from './records'

export type Write =
  /** With `create`, there must be no such file yet. */
  | { stem: string; patches: Patch[]; create?: boolean }
  /** A new file that is no YAML. */
  | { file: string; text: string }

interface Amendment {
  message: string
  writes: Write[]
}

/** `name` is the party that acts, and `author` what the Desk's history calls it. */
export interface Actor {
  name: string
  author: string
}

/** The Desk's repository: read as its files are now, and changed by one commit at a time. */
export class Desk {
  readonly #home: Home
  readonly #changed: () => void
  readonly #clerk = new Clerk()
  readonly #reads = new Serial()
  readonly #writes = new Serial()
  readonly #entries = new Map<string, Entry>()
  #records: Records | null = null
  #watches: Watches | null = null
  #watched = ''
  #settling: NodeJS.Timeout | undefined
  #closed = false

  constructor(home: Home, changed: () => void) {
    this.#home = home
    this.#changed = changed
  }

  get dir(): string {
    const { dir } = readJsonFile(this.#home.deskPointer)
    return z.string().startsWith('/').safeParse(dir).data ?? destinationOf(this.#home.desk)
  }

  async init(given: string | undefined, actor: Actor): Promise<void> {
    const dir = given === undefined ? this.dir : destinationOf(given)
    await this.#writes.run(async () => {
      const added = await found(dir, (await loginEnvironment()).env)
      if (added.length > 0) await commit(dir, added, 'Begin the Desk', actor)
      if (dir !== this.dir) editJsonFile(this.#home.deskPointer, ['dir'], dir)
    })
    this.#changed()
  }

  read(): Promise<Records> {
    return this.#reads.run(async () => {
      const { dir } = this
      const { changed, removed, folders } = await this.#clerk.run('scan', dir)
      for (const file of removed) this.#entries.delete(file)
      for (const entry of changed) this.#entries.set(entry.file, entry)
      this.#watch(dir, folders)
      if (this.#records?.dir === dir && changed.length + removed.length === 0) return this.#records
      if (this.#records) this.#changed()
      this.#records = new Records(dir, this.#entries.values())
      return this.#records
    })
  }

  /** `decide` sees the Desk under its lock. All of its writes are made and committed, or none. */
  change(
    actor: Actor,
    decide: (records: Records) => Amendment | null | Promise<Amendment | null>,
  ): Promise<Records> {
    return this.#writes.run(() => {
      const { dir } = this
      if (!isDesk(dir))
        throw new Refusal(
          'not-found',
          `There is no Desk in ${dir}. Make one with: muster desk init`,
        )
      return withLock(join(dir, '.muster-lock'), async () => {
        const records = await this.read()
        const amendment = await decide(records)
        if (!amendment) return records
        await this.#amend(records, amendment, actor)
        return this.read()
      })
    })
  }

  async close(): Promise<void> {
    await this.#writes.run(() => {})
    this.#closed = true
    clearTimeout(this.#settling)
    this.#watches?.close()
    await this.#clerk.close()
  }

  async #amend(records: Records, { message, writes }: Amendment, actor: Actor): Promise<void> {
    const made: { file: string; before: Buffer | null }[] = []
    try {
      for (const write of writes) {
        const [file, before, after] = await this.#prepare(records, write)
        if (before?.equals(after)) continue
        if (!(await replaceFile(join(records.dir, file), after, before))) throw overtaken(file)
        made.push({ file, before })
      }
      if (made.length > 0)
        await commit(
          records.dir,
          made.map(({ file }) => file),
          message,
          actor,
        )
    } catch (error) {
      for (const { file, before } of made) {
        if (before) writeFileSync(join(records.dir, file), before)
        else rmSync(join(records.dir, file), { force: true })
      }
      throw error
    }
  }

  async #prepare(records: Records, write: Write): Promise<[string, Buffer | null, Buffer]> {
    const entry = 'stem' in write ? records.entry(write.stem) : undefined
    const file = 'file' in write ? write.file : (entry?.file ?? `${write.stem}.yaml`)
    const path = join(records.dir, file)
    if (destinationOf(path) !== path)
      throw new Refusal('forbidden', `${path} is reached through a link.`)
    if ('file' in write) return [file, null, Buffer.from(write.text)]
    if (entry && write.create)
      throw new Refusal('conflict', `${path} exists already. Choose another name.`)
    if (entry?.kind === 'problem')
      throw new Refusal('invalid', `${describeProblem(entry.value)}. Correct that first.`)
    const before = entry ? bytesOf(path) : null
    if (entry && (!before || stampOf(lstatSync(path)) !== entry.stamp)) throw overtaken(file)
    const text = await this.#clerk.run(
      'edit',
      file,
      before ? decodeText(before, path) : '',
      write.patches,
    )
    return [file, before, before ? encodeLike(text, before) : Buffer.from(text)]
  }

  /** A checkout can replace a folder, so the watches are made anew after each event. */
  #watch(dir: string, folders: string[]): void {
    const paths = folders.map((folder) => join(dir, folder))
    if (this.#closed || this.#watched === paths.join('\n')) return
    this.#watched = paths.join('\n')
    const earlier = this.#watches
    this.#watches = new Watches(this.#lookSoon)
    for (const path of paths) this.#watches.folder(path, (name) => !name.startsWith('.'))
    earlier?.close()
  }

  readonly #lookSoon = (): void => {
    this.#settling ??= setTimeout(() => {
      this.#settling = undefined
      this.#watched = ''
      // The second look finds what came into a new folder before it was watched.
      this.read()
        .then(() => (this.#closed ? null : this.read()))
        .catch(console.error)
    }, SETTLE_MS)
  }
}

function overtaken(file: string): Refusal {
  return new Refusal('conflict', `${file} has just been edited by something else. Try again.`)
}

/** Only these files, so an edit by hand to another stays the editor's to commit. */
async function commit(
  dir: string,
  files: string[],
  message: string,
  { author }: Actor,
): Promise<void> {
  const git = (await Git.guarded(dir, (await loginEnvironment()).env)).with({
    GIT_AUTHOR_NAME: author,
    GIT_AUTHOR_EMAIL: 'desk@muster.invalid',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_COMMITTER_NAME: 'Muster',
    GIT_COMMITTER_EMAIL: 'desk@muster.invalid',
  })
  const what = `commit to the Desk in ${dir}`
  if (
    (await git.ask('symbolic-ref', '--quiet', 'HEAD')) === null ||
    (await git.commitOf('MERGE_HEAD'))
  )
    throw new Refusal('conflict', `Cannot ${what}: finish the merge or rebase there first.`)
  await git.must(what, 'add', '--force', '--', ...files)
  const flags = ['--quiet', '--no-gpg-sign', '--allow-empty', '--only', '--message', message]
  await git.must(what, 'commit', ...flags, '--', ...files).catch(async (error: unknown) => {
    await git.run('reset', '--quiet', '--', ...files)
    throw error
  })
}
