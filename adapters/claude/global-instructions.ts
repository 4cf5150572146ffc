import { lstatSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import type { PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { attempt } from '../attempt'
import type { Environment } from '../contract'
import { pathsUnder } from '../files'
import { configDir } from './user-settings'

const GLOB_CHARACTER = /[*?[\]{}()!\\|]/

const isLink = (path: string): boolean => attempt(() => lstatSync(path).isSymbolicLink()) ?? false

/** The `claudeMdExcludes` that leave out the user's own instruction files and no others. */
export function globalExcludes({ globalInstructions }: PeerConfig, env: Environment): string[] {
  const dir = configDir(env)
  return globalInstructions ? [] : [join(dir, 'CLAUDE.md'), join(dir, 'rules/**')]
}

/** Claude matches patterns against paths, and says nothing when one misses. */
export function checkGlobalExcludes({ globalInstructions }: PeerConfig, env: Environment): void {
  const obstacle = globalInstructions ? null : obstacleIn(configDir(env))
  if (!obstacle) return
  throw new Refusal(
    'invalid',
    `Your global instruction files cannot be left out exactly: ${obstacle}. Change that, or keep them in.`,
  )
}

function obstacleIn(dir: string): string | null {
  if (!isAbsolute(dir)) return `Claude's folder, ${dir}, is not an absolute path`
  const [character] = GLOB_CHARACTER.exec(dir) ?? []
  if (character) return `${dir} has "${character}" in it, which Claude would read as a pattern`
  const rules = join(dir, 'rules')
  const inRules = isLink(rules) ? [] : pathsUnder(rules)
  const link = [
    ...ancestry(resolve(dir)),
    join(dir, 'CLAUDE.md'),
    rules,
    ...inRules.map((name) => join(rules, name)),
  ].find(isLink)
  return link ? `${link} is a symbolic link` : null
}

function ancestry(path: string): string[] {
  return path.split('/').map((_, last, names) => names.slice(0, last + 1).join('/'))
}
