import { join } from 'node:path'
import type { z } from 'zod'
import { attempt } from '../attempt'
import type { Environment } from '../contract'
import { textOf } from '../files'
import { projectFolders } from '../project-folders'

export function configDir(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(env.HOME ?? '', '.claude')
}

/** What the user's and the folder's settings files say. A later one overrides those before it. */
export function userSettings<T>(schema: z.ZodType<T>, cwd: string, env: Environment): T[] {
  const repository = projectFolders(cwd, ['.git'])?.[0] ?? cwd
  return [
    join(configDir(env), 'settings.json'),
    join(cwd, '.claude/settings.json'),
    join(cwd, '.claude/settings.local.json'),
    join(repository, '.claude/settings.local.json'),
  ].flatMap((file) => attempt(() => [schema.parse(JSON.parse(textOf(file)))]) ?? [])
}
