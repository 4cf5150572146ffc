import { lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '#shared/refusal'
import { readTextFile } from '../../files/text'
import { type Content, type Entry, type Scan, stampOf } from '../entries'
import { readDocument } from './documents'
import { readerFor } from './formats'

const MAX_DESK_FILE_BYTES = 1024 * 1024

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => !name.startsWith('.'))
  } catch {
    return []
  }
}

/** Reads only the files that have changed since it last looked. */
export class Scanner {
  #dir = ''
  #stamps = new Map<string, string>()

  scan(dir: string): Scan {
    const before = this.#stamps
    const same = dir === this.#dir
    this.#dir = dir
    this.#stamps = new Map()
    const projects = namesIn(join(dir, 'work')).map((name) => `work/${name}`)
    const inside = projects.flatMap((project) =>
      ['seats', 'tasks', 'reviews'].map((name) => `${project}/${name}`),
    )
    const folders = ['', 'threads', 'work', ...projects, ...inside]
    const changed: Entry[] = []
    for (const folder of folders) {
      for (const file of namesIn(join(dir, folder)).map((name) => join(folder, name))) {
        const stats = readerFor(file) && lstatSync(join(dir, file), { throwIfNoEntry: false })
        if (!stats) continue
        const stamp = stampOf(stats)
        this.#stamps.set(file, stamp)
        if (!same || before.get(file) !== stamp)
          changed.push({ file, stamp, ...this.#read(file, stats.isSymbolicLink()) })
      }
    }
    return {
      changed,
      folders,
      removed: [...before.keys()].filter((file) => !this.#stamps.has(file)),
    }
  }

  #read(file: string, isLink: boolean): Content {
    try {
      if (isLink) throw new Error('it is a link, which could lead out of the Desk')
      return readDocument(file, readTextFile(join(this.#dir, file), MAX_DESK_FILE_BYTES))
    } catch (error) {
      return { kind: 'problem', value: { file, line: null, message: messageOf(error) } }
    }
  }
}
