import { join } from 'node:path'
import type { Adapter } from '../contract'
import { isFile, textOf } from '../files'
import { foldersDownTo, projectFolders } from '../project-folders'

export const ownInstructions: Adapter['ownInstructions'] = ({ cwd }, env) => {
  const disabled = (feature: string): boolean =>
    /^(1|true)$/i.test(env[`OPENCODE_DISABLE_${feature}`] ?? '')
  const borrows = !disabled('CLAUDE_CODE') && !disabled('CLAUDE_CODE_PROMPT')
  const home = env.HOME ?? ''
  const configDir =
    env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode')
  const global = [
    join(configDir, 'AGENTS.md'),
    ...(borrows ? [join(home, '.claude/CLAUDE.md')] : []),
  ].find(isFile)
  const folders = disabled('PROJECT_CONFIG')
    ? []
    : (projectFolders(cwd, ['.git']) ?? foldersDownTo(cwd))
  // The first name that any folder has is the only one read, in all of them.
  const project = ['AGENTS.md', ...(borrows ? ['CLAUDE.md'] : []), 'CONTEXT.md']
    .map((name) => folders.map((folder) => join(folder, name)).filter(isFile))
    .find((paths) => paths.length > 0)
  return [...(global ? [global] : []), ...(project ?? [])].filter((path) => textOf(path) !== '')
}
