import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  cpSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  symlinkSync,
  watch,
  writeSync,
} from 'node:fs'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { codeOf } from '#shared/refusal'
import { findProgram } from '../../../scripts/setup/programs.mjs'
import type { Sandbox } from '../../harness/sandbox'

const BLOCK_BYTES = 4096
const isRoot = process.getuid?.() === 0

/** Mounts a tmpfs that only its own namespace sees, runs `last` there as the user, and unmounts by ending. */
function holder(folder: string, megabytes: number, last: string): string[] {
  const [unshare, mount] = ['unshare', 'mount'].map((name) => findProgram(name) ?? name)
  // A user is root in the first namespace, to mount, and themselves again in one inside that.
  const asUser = isRoot
    ? ''
    : `${unshare} --mount --map-user=${process.getuid?.()} --map-group=${process.getgid?.()}`
  const script = `${mount} -t tmpfs -o size=${megabytes}m,mode=700 muster "$0" && exec ${asUser} /bin/sh -c '${last}'`
  const flags = ['--mount', '--propagation=private', ...(isRoot ? [] : ['--map-root-user'])]
  return [unshare ?? '', ...flags, '/bin/sh', '-c', script, folder]
}

/** Why this machine cannot give a sandbox a disk of its own, if so. */
export function whyNoSmallDisk(): string | null {
  if (process.platform !== 'linux') return 'a private tmpfs needs Linux'
  const missing = ['unshare', 'nsenter', 'mount'].find((name) => !findProgram(name))
  if (missing) return `${missing} is not installed`
  const [program = '', ...args] = holder(tmpdir(), 1, 'true')
  const { status, stderr } = spawnSync(program, args, { encoding: 'utf8' })
  return status === 0 ? null : `no tmpfs can be mounted in a private namespace (${stderr.trim()})`
}

/**
 * Puts a sandbox's `MUSTER_HOME` on a small tmpfs. Outside the namespace the same path leads there
 * through `/proc`, which serves everything but SQLite. So only an engine needs the prefix.
 */
export class SmallDisk {
  /** Words before a program, to run it in the namespace. */
  readonly prefix: string[]
  readonly #ballast: string

  /** For a sandbox in which nothing has run yet. The disk goes with the sandbox. */
  static async mount(sandbox: Sandbox, megabytes: number): Promise<SmallDisk> {
    const folder = join(sandbox.root, 'disk')
    mkdirSync(folder)
    // It is none of the product's processes, so it stays out of the sandbox's count of them.
    const [program = '', ...args] = holder(folder, megabytes, 'echo; exec cat')
    const child = spawn(program, args, { env: {}, stdio: ['pipe', 'pipe', 'inherit'] })
    await Promise.race([once(child.stdout, 'data'), once(child, 'exit')])
    if (child.exitCode !== null) throw new Error(`Cannot mount a tmpfs on ${folder}.`)
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref()

    const inside = `/proc/${child.pid}/root${folder}`
    mkdirSync(join(inside, 'muster'), { mode: 0o700 })
    symlinkSync(join(inside, 'muster'), join(folder, 'muster'))
    if (existsSync(sandbox.musterHome)) {
      cpSync(sandbox.musterHome, join(inside, 'muster'), { recursive: true })
      rmSync(sandbox.musterHome, { recursive: true })
    }
    symlinkSync(join(folder, 'muster'), sandbox.musterHome)
    const watcher = watch(folder, { persistent: false }, () => {
      if (lstatSync(join(folder, 'muster'), { throwIfNoEntry: false })) return
      watcher.close()
      child.stdin.end()
    })
    return new SmallDisk(Number(child.pid), join(inside, 'ballast'))
  }

  private constructor(pid: number, ballast: string) {
    const asUser = isRoot ? [] : ['--user', '--preserve-credentials']
    this.prefix = [findProgram('nsenter') ?? '', `--target=${pid}`, '--mount', ...asUser, '--wd=.']
    this.#ballast = ballast
  }

  /** Takes all the room that there is now, but for so many blocks. */
  fill(blocksLeft = 0): void {
    const file = openSync(this.#ballast, 'a')
    try {
      // A write that does not fit is cut short, and only the next one fails.
      for (const chunk = Buffer.alloc(1024 * 1024); ; ) writeSync(file, chunk)
    } catch (error) {
      if (codeOf(error) !== 'ENOSPC') throw error
      ftruncateSync(file, Math.max(0, fstatSync(file).size - blocksLeft * BLOCK_BYTES))
    } finally {
      closeSync(file)
    }
  }

  free(): void {
    rmSync(this.#ballast, { force: true })
  }
}
