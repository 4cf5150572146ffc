import { relative } from 'node:path'
import type { Config, Permissions } from './gating'

/**
 * Lets every agent read the files that mail brings. An edit or a command there still asks for
 * itself. As wildcards, the keys follow the user's own instead of replacing them.
 */
export function allowAttachments(config: Config, folder: string, worktree: string): void {
  const reading: Permissions = {
    'external_director?': { [`${folder}/*`]: 'allow' },
    'rea?': { [`${relative(worktree, folder)}/*`]: 'allow' },
  }
  for (const layer of [config, ...Object.values(config.agent ?? {})]) {
    layer.permission = { ...layer.permission, ...reading }
  }
}
