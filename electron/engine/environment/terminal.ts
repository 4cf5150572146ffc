import type { Environment } from './inherited'

/** tmux takes the width of each character from the locale, and needs it to be UTF-8. */
export function locale(): { LANG: string } {
  return { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }
}

/** What any terminal of ours adds to the login shell's environment. */
export function terminalEnvironment(login: Environment): Environment {
  return {
    ...(login.LANG || login.LC_ALL || login.LC_CTYPE ? {} : locale()),
    ...login,
    // A pane's bytes go to xterm.js as they are, and its keys come back as they are. Under a
    // tmux or screen TERM, shells write title sequences that xterm.js would print.
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
  }
}
