import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/setup/project.mjs'
import type { Sandbox } from '../harness/sandbox'
import { commandLineOf, processTrees } from '../world/processes'

export type Kind = 'echo' | 'spinner' | 'flood' | 'history'

/** What every program prints last as it starts. */
export const READY = 'ready>'

const SCRIPT = join(ROOT, 'e2e', 'bench', 'peer.sh')

/** What a `history` peer prints before it echoes. */
export const HISTORY = Array.from({ length: 2000 }, (_, index) => {
  const number = String(index + 1).padStart(4, '0')
  return `\x1b[2mline ${number}\x1b[0m \x1b[32mpass\x1b[0m cart/total.test.ts > keeps the discount \x1b[33m${index % 97} ms\x1b[0m`
})

const gateOf = (sandbox: Sandbox, kind: Kind): string => join(sandbox.root, `${kind}.gate`)

export function programOf(sandbox: Sandbox, kind: Kind): string[] {
  if (kind === 'history') writeFileSync(gateOf(sandbox, kind), `${HISTORY.join('\n')}\n`)
  return ['bash', SCRIPT, kind, gateOf(sandbox, kind)]
}

/** Spinners and floods rest but for this. */
export async function whileWriting<T>(
  sandbox: Sandbox,
  kind: 'spinner' | 'flood',
  body: () => Promise<T>,
): Promise<T> {
  writeFileSync(gateOf(sandbox, kind), '')
  try {
    return await body()
  } finally {
    rmSync(gateOf(sandbox, kind))
  }
}

/** Every process in the sandbox but the peers' own programs. */
export function overheadOf(sandbox: Sandbox): number[] {
  const programs = processTrees(({ pid }) => {
    const [, script] = /^\S*bash (.*)/.exec(commandLineOf(pid)) ?? []
    return script?.startsWith(SCRIPT) ?? false
  })
  const theirs = new Set(programs.map(({ pid }) => pid))
  return sandbox.pids().filter((pid) => !theirs.has(pid))
}
