import { join } from 'node:path'
import type { Adapter } from '../contract'
import { isFile, realPathOf, textOf } from '../files'
import { projectFolders } from '../project-folders'
import { codexHome } from './rollout-files'

/** In each folder, the first of these. */
const NAMES = ['AGENTS.override.md', 'AGENTS.md']

export const ownInstructions: Adapter['ownInstructions'] = ({ cwd }, env) => {
  const home = codexHome(env)
  const config = textOf(join(home, 'config.toml'))
  const names = [...NAMES, ...(namesUnder('project_doc_fallback_filenames', config) ?? [])]
  const markers = namesUnder('project_root_markers', config) ?? ['.git']
  const folders = projectFolders(cwd, markers) ?? [realPathOf(cwd)]
  const hasText = (path: string): boolean => textOf(path).trim() !== ''
  // An empty override hides the file beside it in a project, but not in Codex's home.
  const global = NAMES.map((name) => join(home, name)).find(hasText)
  const project = folders
    .flatMap((folder) => names.map((name) => join(folder, name)).find(isFile) ?? [])
    .filter(hasText)
  return global ? [global, ...project] : project
}

/** A list of plain file names at the top level of a TOML text. Null if the key is not there. */
function namesUnder(key: string, toml: string): string[] | null {
  const [top = ''] = toml.replace(/(^|\s)#.*/g, '').split(/^[ \t]*\[/m)
  const list = new RegExp(`^[ \\t]*${key}\\s*=\\s*\\[([^\\]]*)`, 'm').exec(top)?.[1]
  if (list === undefined) return null
  return [...list.matchAll(/(["'])(.+?)\1/g)].map(([, , name = '']) => name)
}
