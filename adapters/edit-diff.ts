import { readFileSync, readlinkSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'

/** Beyond this a file is not read, and the card says that it is replaced whole. */
const MAX_FILE_BYTES = 2 * 1024 * 1024

/** As the kernel does, so that a loop of links ends. */
const MAX_LINKS = 40

/** No system opens a longer path. */
export const MAX_PATH_LENGTH = 4096

/** A file's text now: empty if it does not exist, null if it cannot be shown. */
export function currentText(path: string): string | null {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return ''
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, 'utf8') : null
  } catch {
    return null
  }
}

/** Where a write to this absolute path lands, also if the file or a link's target is yet to be made. */
export function destinationOf(path: string, links = { left: MAX_LINKS }): string {
  if (path === dirname(path)) return path
  const parent = destinationOf(dirname(path), links)
  const here = join(parent, basename(path))
  try {
    const target = readlinkSync(here)
    // Not `resolve`, which would cancel a `..` against a link before following it.
    const next = isAbsolute(target) ? target : `${parent}/${target}`
    return links.left-- > 0 ? destinationOf(next, links) : here
  } catch {
    return here
  }
}

/** The detail for a card whose path leads somewhere else. */
export function linkTarget(path: string): string[] {
  const real = path.length > MAX_PATH_LENGTH ? path : destinationOf(path)
  return real === path ? [] : [`through a link, to ${real}`]
}
