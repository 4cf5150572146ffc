import { cpSync, existsSync, realpathSync, unlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { lockedPackages } from './dependencies.mjs'
import { ROOT } from './project.mjs'

/**
 * For `npm install --global git+URL`, npm prepares a temporary clone with a second install, which is
 * global too. That one puts a link to the clone in the place of the package's folder and the
 * dependencies unpacked there, and the clone is then deleted. This brings the folder back.
 * @param {NodeJS.ProcessEnv} env
 * @returns {void}
 */
export function undoLinkToClone(env) {
  const insideSecondInstall = Boolean(env._PACOTE_NO_PREPARE_)
  if (insideSecondInstall || !basename(ROOT).startsWith('git-clone')) return
  const folder = join(env.npm_config_global_prefix ?? '', 'lib', 'node_modules', 'muster')
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync(ROOT)) return
  unlinkSync(folder)
  for (const [path, { dev }] of Object.entries(lockedPackages(join(ROOT, 'package-lock.json')))) {
    if (path && !dev) cpSync(join(ROOT, path), join(folder, path), { recursive: true })
  }
}
