import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import { seedClaude } from './claude-config'
import { seedCodex } from './codex-config'
import { seedOpenCode } from './opencode-config'
import type { Scratch } from './scratch'

export type Environment = Record<string, string>

export interface Programs {
  /** The folder of the Electron runtime. */
  electron: string
  /** The pinned binary of each runtime. */
  agents: Record<string, string>
  /** What goes on PATH, by name, ahead of the system's folders. */
  onPath: Record<string, string | null>
}

/** A real shell that reads the scratch home's `.profile` and no file of the system. */
const SHELL_SCRIPT = `#!/bin/sh
if [ -f "$HOME/.profile" ]; then . "$HOME/.profile"; fi
PS1='\\w \\$ ' BASH_SILENCE_DEPRECATION_WARNING=1 exec bash --noprofile --norc "$@"
`

const GIT_CONFIG = `[user]
name = Muster
email = muster@example.invalid
[init]
defaultBranch = main
`

/**
 * Fills a scratch folder with a home, and gives an environment built from nothing, so that none
 * of the user's logins, settings or tmux servers can be reached through it.
 */
export function furnish(scratch: Scratch, programs: Programs, modelUrl: string): Environment {
  const folder = (name: string): string => {
    mkdirSync(join(scratch.root, name), { mode: 0o700 })
    return join(scratch.root, name)
  }
  const [bin, tmp, shell] = [folder('bin'), folder('tmp'), join(folder('shell'), 'bash')]
  // The pinned agents go first, so that those installed on this machine are never found.
  for (const [name, target] of Object.entries({ ...programs.onPath, ...programs.agents })) {
    if (target) symlinkSync(target, join(bin, name))
  }
  writeFileSync(shell, SHELL_SCRIPT, { mode: 0o755 })
  mkdirSync(scratch.home)
  writeFileSync(join(scratch.home, '.gitconfig'), GIT_CONFIG)
  return {
    HOME: scratch.home,
    PATH: [bin, '/usr/bin', '/bin'].join(delimiter),
    SHELL: shell,
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TMPDIR: tmp,
    TMUX_TMPDIR: tmp,
    XDG_RUNTIME_DIR: tmp,
    GIT_CONFIG_NOSYSTEM: '1',
    ELECTRON_OVERRIDE_DIST_PATH: programs.electron,
    MUSTER_HOME: scratch.musterHome,
    ...Object.fromEntries(
      Object.entries(programs.agents).map(([runtime, path]) => [
        `MUSTER_${runtime.toUpperCase()}_BIN`,
        path,
      ]),
    ),
    ...seedClaude(scratch.home, modelUrl),
    ...seedOpenCode(scratch.home, modelUrl),
    ...seedCodex(scratch.home, modelUrl),
  }
}

/** What a window needs to reach the screen once HOME and XDG_RUNTIME_DIR point elsewhere. */
export function displayVariables(env: NodeJS.ProcessEnv = process.env): Environment {
  const variables: Environment = {}
  const authority = env.XAUTHORITY ?? join(env.HOME ?? homedir(), '.Xauthority')
  if (env.DISPLAY) variables.DISPLAY = env.DISPLAY
  if (env.DISPLAY && existsSync(authority)) variables.XAUTHORITY = authority
  if (env.WAYLAND_DISPLAY) {
    variables.WAYLAND_DISPLAY = resolve(env.XDG_RUNTIME_DIR ?? '/', env.WAYLAND_DISPLAY)
  }
  if (env.XDG_SESSION_TYPE) variables.XDG_SESSION_TYPE = env.XDG_SESSION_TYPE
  return variables
}
