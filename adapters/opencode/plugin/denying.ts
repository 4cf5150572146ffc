import type { Config } from './gating'

/** Denies these permissions to every agent, as the last word on each. */
export function deny(config: Config, denied: string[]): void {
  for (const layer of denied.length > 0 ? [config, ...Object.values(config.agent ?? {})] : []) {
    const others = Object.entries(layer.permission ?? {}).filter(([key]) => !denied.includes(key))
    layer.permission = Object.fromEntries([...others, ...denied.map((key) => [key, 'deny'])])
  }
}

const EDITING_TOOLS = ['write', 'patch', 'apply_patch', 'multiedit']

/** For a call that gets past the rules, as while OpenCode reloads its config. */
export function isDenied(tool: string, denied: string[]): boolean {
  return denied.includes(EDITING_TOOLS.includes(tool) ? 'edit' : tool)
}
