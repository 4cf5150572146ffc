import type { DialogOption, ScreenDialog } from '../contract'
import {
  escapeKey,
  KEYS,
  type KnownDialog,
  lastParagraph,
  readMenu,
  recognise,
  withoutBlankEnd,
  wordingOf,
} from '../menu'
import { plainRows } from '../screen'
import { findComposer } from './composer'

/** Everything that a model or a tool prints is indented, so only Claude draws this at column 0. */
const TOP_EDGE = /^[─▔]{8,}/
/** Within a dialog, only the dashes around a command or a diff reach column 0. */
const AT_MARGIN = /^[^\s╌]/
const CURSOR = /^ +❯ /
const HINTS = /\b(enter|esc) to \w/i
const DISARMED = /^ *Send or clear your message to answer/
const SLASH_COMMAND = /^❯ \/\S+$/
const COUNTDOWN = /(?<=block this request in )\d+:\d\d/

const HINTED_KEYS = new Map([
  ['enter', KEYS.enter],
  ['shift+tab', KEYS.shiftTab],
])

const KNOWN: KnownDialog[] = [
  {
    title: /^Trust this folder\?$/,
    type: 'grant',
    trust: 'folder',
    option: 'Yes, I trust this folder',
  },
  // In a subfolder of one.
  {
    title: /^Trust this repository\?$/,
    type: 'grant',
    trust: 'folder',
    option: 'Yes, I trust this repository',
  },
  { title: /^\d+ new MCP servers found/, type: 'grant', trust: 'mcp', option: 'Enable selected' },
  { title: /^New MCP server found/, type: 'grant', trust: 'mcp', option: 'Use this MCP server' },
  {
    title: /^Allow external CLAUDE\.md/,
    type: 'grant',
    trust: 'imports',
    option: 'Yes, allow external imports',
  },
  { title: /^Try the new fullscreen renderer\?$/, type: 'upsell', decline: 'Not now' },
  // Claude opens it at a usage limit.
  {
    title: /^What do you want to do\?$/,
    type: 'upsell',
    decline: 'Stop and wait for limit to reset',
  },
  { title: /^(Rewind|Theme|Select model)$/, type: 'menu' },
]

/** A dialog takes the composer's place, from a rule down to the last row. */
export function readDialog(screen: string): ScreenDialog | null {
  const all = plainRows(screen)
  const composer = findComposer(all)
  const rows = withoutBlankEnd(composer ? all.slice(0, Math.max(0, composer.first - 1)) : all)
  // Only a draft brings the two on screen together, and then the draft has the keys.
  if (composer && !DISARMED.test(rows.at(-1) ?? '')) return null
  const edge = rows.findLastIndex((row) => TOP_EDGE.test(row))
  const frame = rows.slice(edge + 1)
  if (edge === -1 || frame.some((row) => AT_MARGIN.test(row))) return null

  const cursor = frame.findLastIndex((row) => CURSOR.test(row))
  const foot = lastParagraph(frame)
  const hints = foot > cursor ? wordingOf(frame.slice(foot), -1) : ''
  const hinted = composer !== null || HINTS.test(hints)
  const body = hinted ? frame.slice(0, foot) : frame
  const title = body.find((row) => /\p{L}/u.test(row))?.trim()
  if (!title || (!hinted && cursor < foot)) return null

  const dialog = recognise(
    {
      title,
      text: frame.join('\n'),
      wording: wordingOf(body, cursor).replace(COUNTDOWN, ''),
      options: cursor === -1 ? hintedOptions(hints) : readMenu(body, cursor),
      cancel: escapeKey(hints),
      armed: !composer,
    },
    KNOWN,
  )
  const opened = SLASH_COMMAND.test(rows.slice(0, edge).findLast(Boolean) ?? '')
  return opened && dialog.purpose.type === 'unknown'
    ? { ...dialog, purpose: { type: 'menu' } }
    : dialog
}

/** A dialog with no list names a key for each choice: `enter to stay in auto mode`. */
function hintedOptions(hints: string): DialogOption[] {
  const options = new Map<string, DialogOption>()
  for (const hint of hints.split(' · ')) {
    const [, name = '', label = ''] = /^(\S+) to (.+)$/.exec(hint) ?? []
    const bytes = HINTED_KEYS.get(name.toLowerCase())
    if (bytes) options.set(label, { label, key: { bytes, final: true } })
  }
  return [...options.values()]
}
