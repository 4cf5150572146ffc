import { z } from 'zod'

export const MAX_PROMPT_FILE_BYTES = 1024 * 1024

export const DOCTRINE_FILE = 'IAPEER.md'
export const FRAGMENTS_DIR = 'fragments'

/** In the order in which files of one name follow each other. The library is in no prompt. */
export const Scope = z.enum(['global', 'folder', 'peer', 'library'])
export type Scope = z.infer<typeof Scope>

export const Layer = z.enum(['identity', 'doctrine', 'peers', 'domains', 'fragments'])
export type Layer = z.infer<typeof Layer>

export const Root = z.object({ scope: Scope, dir: z.string() })
export type Root = z.infer<typeof Root>

export const PromptFile = z.object({
  /** Absolute. It names the file everywhere in the protocol. */
  path: z.string(),
  scope: Scope,
  /** Below its root: `STYLE.md`, `fragments/memory.md`. */
  name: z.string(),
  /** The path with every link followed. */
  target: z.string(),
  /** Changes with the bytes on disk. */
  revision: z.string(),
  /** With no BOM and plain line feeds. Empty if there is a problem. */
  text: z.string(),
  /** `link`: it leads out of the peer's folder, until `target` is in the peer's `promptLinks`. */
  problem: z.object({ type: z.enum(['unreadable', 'link']), message: z.string() }).nullable(),
})
export type PromptFile = z.infer<typeof PromptFile>

/** Null for a name that is in no prompt. */
export function layerOf(name: string): Layer | null {
  const [, folder, base] = /^(fragments\/)?([^/]*\.md)$/is.exec(name) ?? []
  // Emacs's lock files and macOS's resource forks come and go beside the real ones.
  if (!base || /^\.[#_]/.test(base)) return null
  if (folder) return folder === `${FRAGMENTS_DIR}/` ? 'fragments' : null
  if (base === DOCTRINE_FILE) return 'doctrine'
  return base.toLowerCase() === DOCTRINE_FILE.toLowerCase() ? null : 'domains'
}

/** Why a new file cannot have this name, if it cannot. */
export function nameProblem(name: string, scope: Scope): string | null {
  const base = name.replace(`${FRAGMENTS_DIR}/`, '')
  if (scope === 'library' && base !== name) return 'the library has no folders'
  if (/[/\\\p{Cc}]|-->/u.test(base)) return 'a name holds no slash, control character or "-->"'
  if (!/.\.md$/i.test(base)) return 'a name ends in .md'
  if (base.startsWith('.')) return 'a name does not start with a dot'
  if (base.length > 80) return 'a name has at most 80 characters'
  return layerOf(name) ? null : `the doctrine is spelled ${DOCTRINE_FILE}`
}

/** Where a path lies among these roots, if it names a prompt file in one. */
export function placeOf(path: string, roots: Root[]): (Root & { name: string }) | null {
  for (const root of roots) {
    const name = path.slice(root.dir.length + 1)
    if (path.startsWith(`${root.dir}/`) && layerOf(name)) return { ...root, name }
  }
  return null
}

/** How a peer's `promptOff` names a file. Unlike its path, this survives a change of folder. */
export function switchOf({ scope, name }: Pick<PromptFile, 'scope' | 'name'>): string {
  return `${scope}/${name}`
}
