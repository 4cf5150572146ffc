import { lstat, readdir, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'
import { sha256 } from '#adapters/sha256'
import {
  DOCTRINE_FILE,
  FRAGMENTS_DIR,
  layerOf,
  MAX_PROMPT_FILE_BYTES,
  type PromptFile,
  type Root,
} from '#shared/prompt/files'
import { codeOf, Refusal } from '#shared/refusal'
import { causeOf, decodeText } from '../files/text'

/** Every prompt file of a root. What cannot be read is listed with its problem, never left out. */
export async function readRoot(root: Root): Promise<PromptFile[]> {
  const unlisted: PromptFile[] = []
  const list = async (prefix: string): Promise<string[]> => {
    const dir = join(root.dir, prefix)
    try {
      return (await readdir(dir)).map((name) => prefix + name)
    } catch (error) {
      if (!isAbsent(error)) unlisted.push(unreadable(blank(root, `${prefix}*.md`), error))
      return []
    }
  }
  const top = await list('')
  // All below it would fail for the same cause.
  if (unlisted.length > 0) return unlisted
  const fragments = root.scope === 'library' ? [] : await list(`${FRAGMENTS_DIR}/`)
  // Asked for by name, so that a file system that ignores case finds it in any spelling.
  const names = new Set([DOCTRINE_FILE, ...top, ...fragments])
  const files: (PromptFile | null)[] = []
  for (const name of [...names].filter(layerOf)) files.push(await readPromptFile(root, name))
  return [...unlisted, ...files.filter((file) => file !== null)]
}

/** Null if there is no such file. */
export async function readPromptFile(root: Root, name: string): Promise<PromptFile | null> {
  const file = blank(root, name)
  try {
    const stats = await stat(file.path)
    if (stats.isDirectory()) return null
    file.revision = `${stats.size}:${stats.mtimeMs}`
    if (!stats.isFile()) throw new Error('it is not a regular file')
    if (stats.size > MAX_PROMPT_FILE_BYTES) throw new Error('it is over 1 MB')
    const bytes = await readFile(file.path)
    return { ...file, text: decodeText(bytes, file.path), revision: sha256(bytes) }
  } catch (error) {
    if (!isAbsent(error)) return unreadable(file, error)
    const dangling = await lstat(file.path).then(Boolean, () => false)
    return dangling
      ? unreadable(file, new Error(`it links to ${file.target}, which is missing`))
      : null
  }
}

function blank({ scope, dir }: Root, name: string): PromptFile {
  const path = join(dir, name)
  return { path, scope, name, target: destinationOf(path), revision: '', text: '', problem: null }
}

function unreadable(file: PromptFile, error: unknown): PromptFile {
  const message =
    error instanceof Refusal ? error.message : `Cannot read ${file.path}: ${causeOf(error)}.`
  return { ...file, problem: { type: 'unreadable', message } }
}

function isAbsent(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes(codeOf(error))
}
