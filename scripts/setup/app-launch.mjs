import { existsSync, readFileSync, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { ROOT } from './project.mjs'

/** Kernel switches, and the value of each that denies Chromium its namespace sandbox. */
const NAMESPACE_SWITCHES = {
  '/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1',
  '/proc/sys/kernel/unprivileged_userns_clone': '0',
  '/proc/sys/user/max_user_namespaces': '0',
}
const SETUID = 0o4000

/**
 * Chromium refuses to start as root with its sandbox on. Everyone else keeps the sandbox.
 * @param {number | undefined} uid
 * @returns {string[]} The arguments that make Electron run this checkout.
 */
export function appArguments(uid = process.getuid?.()) {
  return uid === 0 ? [ROOT, '--no-sandbox'] : [ROOT]
}

/**
 * Takes out what `npm run` adds. Peers would inherit it, and their own `npm` and `tsc` would then
 * be this project's.
 * @param {import('./electron.mjs').Electron} electron
 * @param {NodeJS.ProcessEnv} env
 * @returns {NodeJS.ProcessEnv}
 */
export function appEnvironment(electron, env = process.env) {
  const added = /^(npm_.*|INIT_CWD|NODE|COLOR|ELECTRON_RUN_AS_NODE)$/
  const folders = (env.PATH ?? '').split(delimiter)
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !added.test(name))),
    // npm puts its folders first, and this one last of them.
    PATH: folders
      .slice(folders.findLastIndex((folder) => folder.endsWith('node-gyp-bin')) + 1)
      .join(delimiter),
    ELECTRON_OVERRIDE_DIST_PATH: electron.folder,
  }
}

/**
 * @param {import('./electron.mjs').Electron} electron
 * @returns {string | null} What to do about a window that failed, if the sandbox is a likely cause.
 */
export function sandboxAdvice(electron) {
  const restricted = Object.entries(NAMESPACE_SWITCHES).some(
    ([path, value]) => existsSync(path) && readFileSync(path, 'utf8').trim() === value,
  )
  const helper = join(electron.folder, 'chrome-sandbox')
  const stats = statSync(helper, { throwIfNoEntry: false })
  if (!restricted || !stats || stats.mode & SETUID || process.getuid?.() === 0) return null
  return `This system restricts user namespaces, so Chromium's sandbox needs its helper: sudo chown root '${helper}' && sudo chmod 4755 '${helper}'`
}
