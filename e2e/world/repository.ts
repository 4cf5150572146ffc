import { execFileSync, type SpawnOptions } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Contents by path, relative to a folder. */
export type Files = Record<string, string>

export function git(folder: string, args: string[], env: SpawnOptions['env']): void {
  execFileSync('git', args, { cwd: folder, env, stdio: 'pipe' })
}

/** Writes a file, and the folders that it needs. Gives its path. */
export function put(path: string, content: string | Buffer): string {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

export function writeFiles(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true })
  for (const [path, content] of Object.entries(files)) put(join(folder, path), content)
}

/** Makes a repository on `main` with these files in its one commit. */
export function createRepository(folder: string, files: Files, env: SpawnOptions['env']): void {
  writeFiles(folder, files)
  git(folder, ['init'], env)
  git(folder, ['add', '--all'], env)
  git(folder, ['commit', '--allow-empty', '--message', 'Start the project'], env)
}
