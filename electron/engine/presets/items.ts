import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { adapters } from '#adapters/registry'
import { type ItemShelf, LibraryItem } from '#shared/library-item'
import { messageOf, parseOrRefuse, Refusal } from '#shared/refusal'
import { withFullStop } from '#shared/visible-text'
import { readJsonFile } from '../files/json-file'
import { writeWhole } from '../files/replace'

const fileOf = (dir: string, name: string): string => join(dir, `${name}.json`)

function check(item: LibraryItem): LibraryItem {
  if (item.kind !== 'hook') return item
  const events = new Set(adapters.flatMap(({ runtime }) => runtime.hookEvents))
  if (!events.has(item.event)) {
    const known = [...events].sort().join(', ')
    throw new Refusal('invalid', `No runtime has the event ${item.event}. Choose one of: ${known}.`)
  }
  try {
    if (item.matcher !== '*') new RegExp(item.matcher)
  } catch {
    throw new Refusal('invalid', `The matcher ${item.matcher} is not a regular expression.`)
  }
  return item
}

/** Only `.json` files are looked at, so nothing that a text says can make it run. */
export function readItems(dir: string): ItemShelf {
  const shelf: ItemShelf = { dir, items: [], broken: [] }
  for (const entry of existsSync(dir) ? readdirSync(dir).sort() : []) {
    const name = /^([^.].*)\.json$/.exec(entry)?.[1]
    if (!name) continue
    const file = fileOf(dir, name)
    try {
      shelf.items.push(check(parseOrRefuse(LibraryItem, { ...readJsonFile(file), name })))
    } catch (error) {
      const cause = withFullStop(messageOf(error))
      shelf.broken.push({ name, problem: cause.includes(file) ? cause : `In ${file}, ${cause}` })
    }
  }
  return shelf
}

export function saveItem(dir: string, item: LibraryItem, replace: boolean): void {
  const { name, ...written } = check(item)
  const file = fileOf(dir, name)
  if (!replace && existsSync(file))
    throw new Refusal('conflict', `The library has an item ${name}. Choose another name.`)
  mkdirSync(dir, { recursive: true })
  writeWhole(file, `${JSON.stringify(written, null, 2)}\n`, undefined, true)
}

export function removeItem(dir: string, name: string): void {
  const file = fileOf(dir, name)
  if (!existsSync(file)) throw new Refusal('not-found', `The library has no item ${name}.`)
  rmSync(file)
}
