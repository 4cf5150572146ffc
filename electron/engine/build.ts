import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Program } from '#adapters/contract'
import { version } from '../../package.json'

export const VERSION: string = version

/** It may be newer than the one that runs. */
export function buildOnDisk(): string {
  const stamp = join(import.meta.dirname, 'built-at')
  return `${VERSION}+${existsSync(stamp) ? readFileSync(stamp, 'utf8').trim() : 0}`
}

// Read at load, so that an engine goes on naming the build that it runs after a rebuild.
const running = buildOnDisk()

export function buildId(): string {
  return running
}

/** A built-in router runs on whatever runs the engine. */
export function routerProgram(runtime: string): Program {
  return {
    argv: [process.execPath, join(import.meta.dirname, 'routers.js'), runtime],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  }
}
