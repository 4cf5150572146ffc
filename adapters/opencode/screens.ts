import type { BootScreen } from '../contract'
import { plainRows } from '../screen'

const COMPOSER_EDGE = /^\s*╹|ctrl\+p commands/
const LOGO = /█▀▀█ █▀▀█ █▀▀█|Ask anything/

export function readView(screen: string): 'loading' | 'home' | 'session' {
  const rows = plainRows(screen)
  if (!rows.some((row) => COMPOSER_EDGE.test(row))) return 'loading'
  return rows.some((row) => LOGO.test(row)) ? 'home' : 'session'
}

/** OpenCode has no boot dialogs that grant anything. */
export function readBootScreen(screen: string): BootScreen {
  return { type: readView(screen) === 'loading' ? 'loading' : 'prompt' }
}
