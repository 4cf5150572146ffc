import { relative, resolve } from 'node:path'
import picomatch from 'picomatch'
import { destinationOf } from '#adapters/edit-diff'
import { isWithin } from '#shared/paths'
import { messageOf, Refusal } from '#shared/refusal'
import { aliasesOf, destinationsOf } from './places'
import type { Territory } from './territory'

/** A path pattern, cut before its first segment with a wildcard. */
interface Glob {
  /** Absolute, or relative to the peer's folder. */
  base: string
  /** Empty where the pattern names one file, or one folder with all that is in it. */
  rest: string
}

const OPTIONS = { dot: true, nonegate: true, noextglob: true, strictBrackets: true, flags: 's' }

export function parseGlob(pattern: string, home: string): Glob {
  const refusal = (cause: string): Refusal =>
    new Refusal('invalid', `That is no path pattern: ${cause}.`)
  if (pattern.startsWith('!')) throw refusal('"!" makes no exception here. Add a deny rule')
  if (/^(~[^/]|\$)/.test(pattern)) throw refusal('only "~/" is expanded. Write the folder out')
  if (pattern.includes('\0')) throw refusal('it holds a NUL character')
  const segments = pattern.replace(/^~/, () => escapeGlob(home)).split('/')
  const wild = segments.findIndex((segment) => /[*?[{]/.test(segment.replace(/\\./gs, '')))
  const fixed = wild < 0 ? segments : segments.slice(0, wild)
  const rest = segments.slice(fixed.length)
  if (rest.includes('..')) throw refusal('".." cannot follow a wildcard')
  const base = fixed.join('/').replace(/\\(.)/gs, '$1') || (fixed.length > 0 ? '/' : '.')
  const glob = { base, rest: rest.join('/').replace(/\/$/, '/**') }
  try {
    if (glob.rest) matcherOf(glob, false)
  } catch (error) {
    throw refusal(messageOf(error))
  }
  return glob
}

/** The pattern that matches this path alone. */
export function escapeGlob(path: string): string {
  return path.replace(/[*?[\]{}\\]|\s$/g, '\\$&').replace(/\s$/, '$&/')
}

/**
 * An allow rule follows the links in its pattern once, when the owner makes it. If it did so at
 * each request, a peer could move the rule by replacing a folder with a link.
 */
export function pinned(pattern: string, home: string): string {
  const { base, rest } = parseGlob(pattern, home)
  if (!base.startsWith('/')) return pattern
  const real = destinationOf(base)
  return real === resolve(base) ? pattern : [escapeGlob(real), rest].filter(Boolean).join('/')
}

function matcherOf({ rest }: Glob, nocase: boolean): (path: string) => boolean {
  // picomatch would read these as a regular expression does.
  const literal = rest.replace(/\\.|[()|+"]/gs, (found) => found.padStart(2, '\\'))
  return picomatch(literal, { ...OPTIONS, nocase })
}

/** For an allow rule: every place that the path may lead to matches. */
export function admits(glob: Glob, path: string, { folder }: Territory): boolean {
  const base = resolve(folder, glob.base)
  return destinationsOf(path).every((real) => {
    const below = relative(base, real)
    // Git runs what its config and hooks say, so a rule must name `.git` to reach it.
    if (!isWithin(base, real) || /(^|\/)\.git(\/|$)/i.test(below)) return false
    return !glob.rest || (below === '' ? glob.rest === '**' : matcherOf(glob, false)(below))
  })
}

/** For a deny rule: one of the paths, or a folder above it, matches in any case. */
export function bars(glob: Glob, paths: string[], { folder }: Territory): boolean {
  const lower = (path: string): string => path.toLowerCase()
  const bases = aliasesOf(resolve(folder, glob.base)).map(lower)
  const matches = glob.rest ? matcherOf(glob, true) : () => true
  const barred = (base: string, path: string): boolean => {
    if (!isWithin(base, path)) return false
    const segments = relative(base, path).split('/')
    return (
      glob.rest === '**' || segments.some((_, at) => matches(segments.slice(0, at + 1).join('/')))
    )
  }
  return paths.some((path) => bases.some((base) => barred(base, lower(path))))
}
