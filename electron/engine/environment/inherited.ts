import { delimiter } from 'node:path'
import { adapters } from '#adapters/registry'

export type Environment = Record<string, string>

/** What describes the console's own process, packaging or terminal, and would mislead a peer. */
const CONSOLE_ONLY = [
  /^(APPIMAGE|APPDIR|ARGV0|OWD|CHROME_DESKTOP|ORIGINAL_XDG_CURRENT_DESKTOP|ELECTRON_.*|NODE_CHANNEL_.*)$/,
  /^(TMUX|TMUX_PANE|STY|TERM|TERM_PROGRAM.*|TERM_SESSION_ID|COLORTERM|COLUMNS|LINES|WINDOWID)$/,
  /^(VTE_VERSION|LC_TERMINAL.*|(ITERM|KITTY|WEZTERM|GHOSTTY|ALACRITTY|KONSOLE|ZELLIJ)(_.*)?)$/,
  /^(_|PWD|OLDPWD|SHLVL|npm_.*|INIT_CWD)$/,
  /^(MUSTER_(PEER_.*|DEV_URL|DEMO|READING_ENVIRONMENT)|PEER_(PERSONALITY|RUNTIME|IDENTITY))$/,
  ...adapters.flatMap((adapter) => adapter.binary?.sessionVariables ?? []),
]

export const VARIABLE_NAME = /^[A-Za-z_][A-Za-z0-9_]*$/

/** The part of an environment that a peer may inherit. */
export function inheritable(source: NodeJS.ProcessEnv): Environment {
  const env: Environment = {}
  for (const [name, value] of Object.entries(source)) {
    if (value === undefined || !VARIABLE_NAME.test(name)) continue
    if (!CONSOLE_ONLY.some((pattern) => pattern.test(name))) env[name] = value
  }
  // Chromium writes these for itself.
  if (source.CHROME_DESKTOP)
    for (const name of ['NO_AT_BRIDGE', 'GDK_BACKEND', 'FC_FONTATIONS']) delete env[name]
  if (env.DBUS_SESSION_BUS_ADDRESS === 'disabled:') delete env.DBUS_SESSION_BUS_ADDRESS
  if (source.ORIGINAL_XDG_CURRENT_DESKTOP)
    env.XDG_CURRENT_DESKTOP = source.ORIGINAL_XDG_CURRENT_DESKTOP
  // An AppImage and `npm run` each put folders of their own on the search paths.
  const foreign = (dir: string): boolean =>
    Boolean(source.APPDIR && `${dir}/`.startsWith(`${source.APPDIR}/`)) ||
    Boolean(source.npm_lifecycle_event && /\/(node_modules\/\.bin|node-gyp-bin)$/.test(dir))
  for (const name of ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR']) {
    const kept = env[name]?.split(delimiter).filter((dir) => dir !== '' && !foreign(dir))
    if (kept?.length) env[name] = kept.join(delimiter)
    else delete env[name]
  }
  return env
}
