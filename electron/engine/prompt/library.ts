import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import coordinator from './starters/coordinator.md?raw'
import reviewer from './starters/reviewer.md?raw'
import testFirst from './starters/test-first.md?raw'

const STARTERS = {
  'coordinator.md': coordinator,
  'reviewer.md': reviewer,
  'test-first.md': testFirst,
}

/** Only a library that does not exist yet gets the starters, so one that is deleted stays deleted. */
export function seedLibrary(dir: string): void {
  if (existsSync(dir)) return
  const filling = mkdtempSync(`${dir}.`)
  try {
    for (const [name, text] of Object.entries(STARTERS)) writeFileSync(join(filling, name), text)
    renameSync(filling, dir)
  } finally {
    rmSync(filling, { recursive: true, force: true })
  }
}
