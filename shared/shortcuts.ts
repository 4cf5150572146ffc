export type Platform = 'mac' | 'linux'

/** A key is named by its `KeyboardEvent.code`. */
interface Shortcut {
  label: string
  /** Pressed with Cmd on macOS and with Ctrl+Shift on Linux, which terminals have no use for. */
  key: string
  linuxKey?: string
}

const table = {
  palette: { label: 'Go to Anything', key: 'KeyK' },
  newPeer: { label: 'New Peer', key: 'KeyN' },
  settings: { label: 'Settings', key: 'Comma', linuxKey: 'KeyS' },
  nextWaiting: { label: 'Next Peer That Needs You', key: 'KeyJ' },
  nextPeer: { label: 'Next Peer', key: 'BracketRight' },
  previousPeer: { label: 'Previous Peer', key: 'BracketLeft' },
  zoom: { label: 'Zoom In or Out of Peer', key: 'Enter' },
  toggleView: { label: 'Switch Grid and List', key: 'KeyL' },
  filter: { label: 'Filter Peers', key: 'KeyP' },
  find: { label: 'Find in Terminal', key: 'KeyF' },
  toggleSidebar: { label: 'Show or Hide Sidebar', key: 'KeyB' },
  focusApprovals: { label: 'Go to Approvals', key: 'KeyI' },
  editPrompt: { label: 'Edit Prompt', key: 'KeyE' },
  nextTab: { label: 'Next Tab', key: 'KeyT' },
  shortcuts: { label: 'Keyboard Shortcuts', key: 'Slash', linuxKey: 'KeyH' },
  copy: { label: 'Copy', key: 'KeyC' },
  paste: { label: 'Paste', key: 'KeyV' },
  // Ctrl+Shift+Minus is Ctrl+_, the undo key of shells and agents, so Linux has > and < instead.
  fontBigger: { label: 'Bigger Text', key: 'Equal', linuxKey: 'Period' },
  fontSmaller: { label: 'Smaller Text', key: 'Minus', linuxKey: 'Comma' },
} satisfies Record<string, Shortcut>

export type Action = keyof typeof table

/** These count only on a card that has the focus. None is a bare key, which typing could press. */
const cardTable = {
  allow: { label: 'Allow', key: 'KeyY' },
  deny: { label: 'Deny', key: 'KeyD' },
  goToPane: { label: 'Go to the pane', key: 'KeyG' },
} satisfies Record<string, Shortcut>

export type CardAction = keyof typeof cardTable

export const SHORTCUTS: Record<Action | CardAction, Shortcut> = { ...table, ...cardTable }
export const ACTIONS = Object.keys(table) as Action[]
export const CARD_ACTIONS = Object.keys(cardTable) as CardAction[]

/** The parts of a `KeyboardEvent` that decide a shortcut. */
export interface KeyPress {
  key: string
  code: string
  ctrlKey: boolean
  shiftKey: boolean
  altKey: boolean
  metaKey: boolean
  isComposing: boolean
  keyCode?: number
}

/** What browsers report for a key that an input method has taken, before `isComposing` is set. */
const INPUT_METHOD_KEY_CODE = 229

const PUNCTUATION: Record<string, string> = {
  Comma: ',',
  Period: '.',
  Slash: '/',
  BracketLeft: '[',
  BracketRight: ']',
  Equal: '=',
  Minus: '-',
}

export function isComposing(press: KeyPress): boolean {
  return press.isComposing || press.keyCode === INPUT_METHOD_KEY_CODE
}

export function actionFor(press: KeyPress, platform: Platform): Action | null {
  const code = chordOf(press, platform)
  return ACTIONS.find((action) => codeOf(action, platform) === code) ?? null
}

export function cardActionFor(press: KeyPress, platform: Platform): CardAction | null {
  const code = chordOf(press, platform)
  return CARD_ACTIONS.find((action) => codeOf(action, platform) === code) ?? null
}

/** The key that is pressed together with the modifiers of a shortcut. */
function chordOf(press: KeyPress, platform: Platform): string | null {
  const held =
    platform === 'mac'
      ? press.metaKey && !press.ctrlKey && !press.shiftKey
      : press.ctrlKey && press.shiftKey && !press.metaKey
  if (!held || press.altKey || isComposing(press)) return null
  // Some layouts have these where others have punctuation, and with Ctrl each is a control code.
  if (['_', '@', '^'].includes(press.key)) return null
  // A Latin letter counts wherever the layout puts it. Any other key counts by its position.
  return /^[a-z]$/i.test(press.key) ? `Key${press.key.toUpperCase()}` : press.code
}

/** For people: `⌘K`, or `Ctrl+Shift+K`. */
export function describeShortcut(action: Action | CardAction, platform: Platform): string {
  const key = keyName(action, platform)
  return platform === 'mac' ? `⌘${key === 'Enter' ? '↩' : key}` : `Ctrl+Shift+${key}`
}

/** For a native menu. */
export function acceleratorOf(action: Action | CardAction, platform: Platform): string {
  return `${platform === 'mac' ? 'Command' : 'Control+Shift'}+${keyName(action, platform)}`
}

function codeOf(action: Action | CardAction, platform: Platform): string {
  const { key, linuxKey } = SHORTCUTS[action]
  return platform === 'linux' ? (linuxKey ?? key) : key
}

function keyName(action: Action | CardAction, platform: Platform): string {
  const code = codeOf(action, platform)
  return PUNCTUATION[code] ?? code.replace(/^Key/, '')
}
