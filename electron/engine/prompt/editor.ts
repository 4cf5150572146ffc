import { rmSync } from 'node:fs'
import { chmod, lstat, mkdir, rm, symlink } from 'node:fs/promises'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { destinationOf } from '#adapters/edit-diff'
import { sha256 } from '#adapters/sha256'
import { type ChangeReport, type PromptChange, withChange } from '#shared/prompt/change'
import { composePrompt } from '#shared/prompt/compose'
import {
  MAX_PROMPT_FILE_BYTES,
  nameProblem,
  type PromptFile,
  placeOf,
  type Root,
} from '#shared/prompt/files'
import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { bytesOf, replaceFile } from '../files/replace'
import { causeOf, encodeLike, setAside } from '../files/text'
import type { Fleet } from '../fleet/fleet'
import { readPromptFile } from './read'
import { mayReach, type Reading } from './reading'
import type { PromptStore } from './store'

interface Plan extends ChangeReport {
  /** The new `promptOff` of each peer whose switches follow the file. */
  switches: Map<string, string[]>
}

/** Changes prompt files. Nothing that the owner has not seen is replaced, and nothing replaced is lost. */
export class PromptEditor {
  readonly #fleet: Fleet
  readonly #store: PromptStore
  readonly #read: () => Promise<Reading>
  readonly #turns = new Serial()

  constructor(fleet: Fleet, store: PromptStore, read: () => Promise<Reading>) {
    this.#fleet = fleet
    this.#store = store
    this.#read = read
  }

  async preview(change: PromptChange): Promise<ChangeReport> {
    const { switches: _, ...report } = await this.#plan(change)
    return report
  }

  apply(change: PromptChange): Promise<ChangeReport> {
    return this.#turns.run(async () => {
      const { switches, ...report } = await this.#plan(change)
      if (report.conflict) return report
      const done = await this.#carryOut(change, report.disk).catch((error: unknown) => {
        if (error instanceof Refusal) throw error
        throw new Refusal('failed', `Cannot ${change.type} ${change.path}: ${causeOf(error)}.`)
      })
      if (!done) return { ...(await this.preview(change)), conflict: true }
      for (const [peer, promptOff] of switches) {
        const config = this.#fleet.find(peer)?.config
        if (config) this.#fleet.update(peer, { config: { ...config, promptOff } })
      }
      return report
    })
  }

  async discardDraft(path: string): Promise<void> {
    const place = placeOf(path, (await this.#read()).roots)
    const disk = place && (await readPromptFile(place, place.name))
    this.#store.endDraft(path, disk?.text ?? '')
  }

  async #plan(change: PromptChange): Promise<Plan> {
    const reading = await this.#read()
    const place = locate(change.path, reading)
    const found = await readPromptFile(place, place.name)
    const disk = found && confined(found, place, reading)
    if (change.type !== 'delete') {
      checkReach(change.path, place, reading)
      if (disk?.problem) throw new Refusal('invalid', disk.problem.message)
    }
    if (change.type === 'write') checkWrite(change, place, disk)
    if (change.type === 'move') await checkDestination(change.to, reading)

    const plan: Plan = {
      disk,
      peers: [],
      switches: new Map(),
      conflict: (disk?.revision ?? null) !== change.base,
    }
    for (const peer of reading.peers) {
      const before = await reading.sourcesOf(peer)
      const after = withChange(before, change, disk)
      const was = composePrompt(before)
      const will = composePrompt(after)
      if (was.text !== will.text || was.problems.length !== will.problems.length)
        plan.peers.push(peer.id)
      if (!isDeepStrictEqual(before.off, after.off)) plan.switches.set(peer.id, after.off)
    }
    return plan
  }

  /** False if the file has changed in the last moment. */
  async #carryOut(change: PromptChange, disk: PromptFile | null): Promise<boolean> {
    const { path } = change
    // No version can hold what cannot be read.
    if (disk?.problem) {
      setAside(path)
      this.#store.endDraft(path, '')
      return true
    }
    const bytes = bytesOf(path)
    if ((bytes && sha256(bytes)) !== change.base) return false
    if (disk) this.#store.keep(path, disk.text, 'found')

    if (change.type === 'write') {
      const encoded = encodeLike(change.text, bytes ?? Buffer.of())
      checkSize(path, encoded.length)
      if (!(await replaceFile(path, encoded, bytes))) return false
      this.#store.endDraft(path, change.text)
      this.#store.keep(path, change.text, 'applied')
      return true
    }
    if (change.type === 'move') {
      if (!(await move(path, change.to, bytes ?? Buffer.of()))) return false
      this.#store.move(path, change.to)
      return true
    }
    rmSync(path)
    this.#store.endDraft(path, disk?.text ?? '')
    return true
  }
}

function locate(path: string, reading: Reading): Root & { name: string } {
  const place = placeOf(path, reading.roots)
  if (place) return place
  throw new Refusal('invalid', `${path} is not a .md file of a prompt scope or the library.`)
}

function reachProblem(path: string, root: Root, reading: Reading): string | null {
  const target = destinationOf(path)
  const reaches = reading.peers.some(
    (peer) =>
      reading.rootsOf(peer).some(({ dir }) => dir === root.dir) && mayReach(target, peer.config),
  )
  if (root.scope !== 'folder' || reaches) return null
  return `${path} links out of the folder, to ${target}.`
}

function checkReach(path: string, root: Root, reading: Reading): void {
  const problem = reachProblem(path, root, reading)
  if (problem) throw new Refusal('forbidden', `${problem} Accept that first.`)
}

/** Deleting a link that nobody accepted must not show its target's text, or keep it as a version. */
function confined(file: PromptFile, root: Root, reading: Reading): PromptFile {
  const message = reachProblem(file.path, root, reading)
  return message ? { ...file, text: '', problem: { type: 'link', message } } : file
}

function checkName({ name, scope }: Root & { name: string }): void {
  const problem = nameProblem(name, scope)
  if (problem) throw new Refusal('invalid', `Cannot make ${name}: ${problem}.`)
}

function checkSize(path: string, bytes: number): void {
  if (bytes > MAX_PROMPT_FILE_BYTES)
    throw new Refusal('invalid', `${path} would be over 1 MB. Shorten it, or split it.`)
}

function checkWrite(
  { path, text }: { path: string; text: string },
  place: Root & { name: string },
  disk: PromptFile | null,
): void {
  if (!disk) checkName(place)
  checkSize(path, Buffer.byteLength(text))
  // None of these would read back as it was previewed.
  if (/^\ufeff|[\0\r]|\p{Surrogate}/u.test(text))
    throw new Refusal(
      'invalid',
      `The text for ${path} holds a NUL, a carriage return, a BOM or half a character. Remove it.`,
    )
}

async function checkDestination(path: string, reading: Reading): Promise<void> {
  const place = locate(path, reading)
  checkName(place)
  checkReach(path, place, reading)
  if (await lstat(path).then(Boolean, () => false)) throw taken(path)
}

function taken(path: string): Refusal {
  return new Refusal('conflict', `${path} exists already. Rename one of the two first.`)
}

/**
 * Scopes may be on different file systems, so a move is a copy first. The copy is taken back if
 * the original cannot go, or no longer holds `bytes`, which gives false.
 */
async function move(from: string, to: string, bytes: Buffer): Promise<boolean> {
  await copy(from, to, bytes)
  let moved = false
  try {
    if (!bytesOf(from)?.equals(bytes)) return false
    rmSync(from)
    moved = true
    return true
  } finally {
    if (!moved) await rm(to)
  }
}

/** A link stays a link, and a file keeps its mode. */
async function copy(from: string, to: string, bytes: Buffer): Promise<void> {
  const stats = await lstat(from)
  if (stats.isSymbolicLink()) {
    await mkdir(dirname(to), { recursive: true })
    await symlink(destinationOf(from), to)
  } else if (await replaceFile(to, bytes, null)) await chmod(to, stats.mode)
  else throw taken(to)
}
