import { dirname, join, resolve } from 'node:path'
import picomatch from 'picomatch'
import { z } from 'zod'
import type { Adapter } from '../contract'
import { isFile, pathsUnder, realPathOf, textOf } from '../files'
import { foldersDownTo } from '../project-folders'
import { globalExcludes } from './global-instructions'
import { configDir, userSettings } from './user-settings'

const MANAGED_DIR =
  process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code'

const OWN_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md']
/** Read only where no folder has one of Claude's own. */
const FALLBACK_NAMES = ['AGENTS.md', '.claude/AGENTS.md']

const IMPORT_DEPTH = 4
const CODE = /^ *```[\s\S]*?^ *```|`[^`\n]*`/gm
const IMPORT = /(?<=^|\s)@((?:\\ |[^\s#])+)/g
const FRONT_MATTER = /^---\r?\n([\s\S]*?)^---/m

const Settings = z.object({ claudeMdExcludes: z.array(z.string().min(1)) })

export const ownInstructions: Adapter['ownInstructions'] = (config, env) => {
  const { cwd, trust } = config
  const home = env.HOME ?? ''
  const userDir = realPathOf(configDir(env))
  const folders = foldersDownTo(cwd)
  const userFile = join(userDir, 'CLAUDE.md')
  const named = (names: string[]): string[] =>
    folders
      .flatMap((folder) => names.map((name) => join(folder, name)))
      .filter((path) => path !== userFile && isFile(path))
  const own = named(OWN_NAMES)
  const project = [
    ...(own.length > 0 ? own : named(FALLBACK_NAMES)),
    ...folders.flatMap((folder) => rulesIn(join(folder, '.claude/rules'))),
  ]

  const patterns = userSettings(Settings, cwd, env).flatMap((file) => file.claudeMdExcludes)
  const excluded = picomatch([...patterns, ...globalExcludes(config, env)], { dot: true })
  const found = new Set([join(MANAGED_DIR, 'CLAUDE.md')].filter(isFile))
  const add = (path: string, mayImport: (path: string) => boolean, depth = 0): void => {
    if (found.has(path) || !isFile(path) || excluded(path)) return
    found.add(path)
    if (depth === IMPORT_DEPTH) return
    for (const imported of importsOf(path, home).filter(mayImport))
      add(imported, mayImport, depth + 1)
  }
  for (const path of [userFile, ...rulesIn(join(userDir, 'rules'))]) add(path, () => true)
  const inside = `${folders.at(-1)}/`
  for (const path of project) add(path, (imported) => trust.imports || imported.startsWith(inside))
  return [...found]
}

/** Without those that name `paths`, which Claude loads only once it reads such a file. */
function rulesIn(folder: string): string[] {
  return pathsUnder(folder)
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => {
      const matter = FRONT_MATTER.exec(textOf(path))
      return matter?.index !== 0 || !/^paths:/m.test(matter[1] ?? '')
    })
}

function importsOf(path: string, home: string): string[] {
  return [...textOf(path).replace(CODE, '').matchAll(IMPORT)].map(([, target = '']) => {
    const name = target.replaceAll('\\ ', ' ')
    return name.startsWith('~/') ? join(home, name.slice(2)) : resolve(dirname(path), name)
  })
}
