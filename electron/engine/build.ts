import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Program } from '#adapters/contract'
import { version } from '../../package.json'

export const VERSION: string = version

// Read at load, so that an engine goes on naming the build that it runs after a rebuild.
const builtAt = statSync(join(import.meta.dirname, 'serve.js'), { throwIfNoEntry: false })?.mtimeMs

export function buildId(): string {
  return buildIdAt(builtAt ?? 0)
}

export function buildIdAt(time: number): string {
  return `${VERSION}+${Math.round(time)}`
}

/** A built-in router runs on whatever runs the engine. */
export function routerProgram(runtime: string): Program {
  return {
    argv: [process.execPath, join(import.meta.dirname, 'routers.js'), runtime],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  }
}
