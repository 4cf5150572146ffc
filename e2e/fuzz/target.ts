import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Dice } from './dice'

/** A parser under test. One case is `check(generate())`, and follows from its seed alone. */
export interface Target {
  /** A `large` input has long runs or deep nesting, on which work that is not linear shows. */
  generate(dice: Dice, large: boolean): Buffer | string
  /** Throws if a property does not hold. `dir` is its own, and lasts for all cases. */
  check(input: Buffer, dice: Dice, dir: string): void | Promise<void>
}

/** The texts of an adapter's recorded fixtures, by their paths within its folder. */
export function fixtures(runtime: string, extension: string): Map<string, string> {
  const dir = join('adapters', runtime, 'fixtures')
  const names = readdirSync(dir, { recursive: true, encoding: 'utf8' }).sort()
  return new Map(
    names
      .filter((name) => name.endsWith(extension))
      .map((name) => [name, readFileSync(join(dir, name), 'utf8')]),
  )
}

export function recordedLines(runtime: string): string[] {
  return [...fixtures(runtime, '.jsonl').values()].flatMap((text) => text.trim().split('\n'))
}

/** As a new file, since ext4 sends one that was truncated to the disk at once. */
export function rewrite(path: string, content: string | Buffer): void {
  rmSync(path, { force: true })
  writeFileSync(path, content)
}

export function once<T>(make: (dir: string) => T): (dir?: string) => T {
  let made: { value: T } | undefined
  return (dir = '') => {
    made ??= { value: make(dir) }
    return made.value
  }
}
