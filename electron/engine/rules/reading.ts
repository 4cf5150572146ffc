import { MAX_PATH_LENGTH } from '#adapters/edit-diff'
import { adapterFor } from '#adapters/registry'
import type { Ask } from '#shared/approval'
import { withoutTilde } from '#shared/paths'
import type { Peer } from '#shared/peer'
import { aliasesOf, anchored, areFew, leavesAll } from './places'
import { obstacleIn } from './prefix'
import { scriptIn, writtenBy } from './risks'
import type { Call } from './shell/script'
import { valuesOf } from './shell/words'
import { namesSettings, RULE_LIMITS, type Territory, touchesSettings } from './territory'

/** A request, in the terms that rules have. */
export interface Reading {
  territory: Territory
  /** The name that a deny rule may match. */
  tool: string | null
  /** Whether allowing that name allows the request. */
  byName: boolean
  /** Each needs a command rule. */
  calls: Call[]
  /** Each needs a path rule. */
  paths: string[]
  /** Those, and what its commands are known to change, both as written and resolved. */
  touched: string[]
  /** Likewise every argument, read as if it were a path. */
  mentioned: string[]
  /** Why no rule can allow it. */
  obstacle: string | null
}

export type Asker = Pick<Peer, 'runtime' | 'leniency'>
type Substance = Omit<Reading, 'territory'> & { texts: string[] }

/** These tell what happens to a path that the request lists anyway. */
const ABOUT_PATHS = /^(deletes|moves|replaces|through a link, to) /

const NOTHING: Substance = {
  tool: null,
  byName: false,
  obstacle: null,
  calls: [],
  paths: [],
  touched: [],
  mentioned: [],
  texts: [],
}

export function isBroadTool(name: string): boolean {
  return RULE_LIMITS.some(({ broadTools }) => broadTools.includes(name))
}

export function readRequest(ask: Ask, asker: Asker, territory: Territory): Reading {
  const { texts, ...found } = substanceOf(ask, territory)
  if (!areFew([...found.touched, ...found.mentioned])) {
    return {
      ...found,
      paths: [],
      touched: [],
      mentioned: [],
      territory,
      obstacle: 'It names too many paths to check, or too deep a one.',
    }
  }
  const touched = found.touched.flatMap(aliasesOf)
  const mentioned = found.mentioned.flatMap(aliasesOf)
  const guarded =
    texts.some((text) => namesSettings(text, territory)) ||
    [...touched, ...mentioned].some((path) => touchesSettings(path, territory))
  const obstacle =
    found.obstacle ??
    (guarded ? "It may touch Muster's or an agent's own settings." : circumstance(ask, asker))
  return { ...found, touched, mentioned, territory, obstacle }
}

function circumstance({ handling, details, kind }: Ask, asker: Asker): string | null {
  if (handling !== 'usual') return 'Its runtime wants your own answer to it.'
  if (asker.leniency === 'yolo') return 'A yolo peer asks only what needs your own answer.'
  const harmless = adapterFor(asker.runtime).ruleLimits?.harmlessDetails
  const unknown = details.find(
    (detail) => !harmless?.test(detail) && !(kind !== 'command' && ABOUT_PATHS.test(detail)),
  )
  return unknown === undefined ? null : `It comes with more than a rule can say: ${unknown}`
}

function substanceOf(ask: Ask, territory: Territory): Substance {
  const { kind, tool, paths, content, cwd } = ask
  if (kind === 'command') return commandSubstance(ask, territory)
  if (kind !== 'edit' && kind !== 'tool')
    return { ...NOTHING, obstacle: `A ${kind} always needs your own answer.` }
  const byName = kind === 'tool' && !isBroadTool(tool)
  const obstacle = byName || paths.length > 0 ? null : 'Not all that it touches is known.'
  const texts = kind === 'tool' ? stringsIn(content) : []
  const expanded = texts.map((text) => withoutTilde(text, territory.home))
  const mentioned = asPaths(expanded, [cwd])
  return { ...NOTHING, tool, byName, paths, touched: paths, mentioned, obstacle, texts }
}

function commandSubstance(ask: Ask, territory: Territory): Substance {
  const { calls, files, obstacle, parsed } = scriptIn(ask, territory)
  if (!parsed) return { ...NOTHING, tool: ask.tool, obstacle }
  const argumentsOf = ({ variables, words }: Call): string[] => valuesOf([...variables, ...words])
  const paths = files.map(({ path }) => path)
  const elsewhere = leavesAll(territory.folders, ask.cwd)
  return {
    tool: ask.tool,
    byName: false,
    calls,
    paths,
    touched: [...paths, ...calls.flatMap(writtenBy)],
    texts: calls.flatMap(argumentsOf),
    mentioned: calls.flatMap((call) => asPaths(argumentsOf(call), call.folders)),
    obstacle:
      obstacle ??
      calls.map(obstacleIn).find(Boolean) ??
      (calls.length === 0 ? 'It runs no program.' : null) ??
      (elsewhere ? "It runs outside the peer's folder." : null),
  }
}

/** A path may also follow an option, as in `--out=PATH`, `-oPATH` and `@PATH`. */
function asPaths(texts: string[], folders: string[]): string[] {
  const candidates = texts
    .filter((text) => text.length <= MAX_PATH_LENGTH)
    .flatMap((text) => [text, text.replace(/^([\w-]+=@?|-\w|@|file:\/\/)/, '')])
  return [...new Set(candidates)].flatMap((text) => folders.map((at) => anchored(at, text)))
}

function stringsIn(json: string): string[] {
  const strings: string[] = []
  try {
    JSON.parse(json, (_, value: unknown) => typeof value === 'string' && strings.push(value))
    return strings
  } catch {
    return [json]
  }
}
