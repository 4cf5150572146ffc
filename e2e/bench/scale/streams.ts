import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  watch,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { resolveHome } from '../../../electron/engine/home'
import { LOG_FILE, LOG_ROTATE_BYTES } from '../../../electron/engine/tmux/log'
import { ROOT } from '../../../scripts/setup/project.mjs'
import type { Sandbox } from '../../harness/sandbox'
import { listProcesses } from '../../world/processes'
import { peerName, withEngine } from '../muster'

const SCRIPT = join(ROOT, 'e2e', 'bench', 'scale', 'stream.sh')
const RECHECK_MS = 100
const MB = 1024 * 1024

/** The least that the settings allow, so that ten minutes pass it several times over. */
const RECORDING_MB = 1
/** Its recording, and the two files of its pane's log, each of which is cut up to 1 MB late. */
export const DISK_MB_PER_PEER = RECORDING_MB + 2 * (LOG_ROTATE_BYTES / MB + 1)

/** What each peer does in a round. */
interface Round {
  writes: number
  /** In each write. One is about 100 bytes. */
  lines: number
  pauseMs: number
}

/** A brisk agent or build, for so many seconds. */
export function steadily(seconds: number): Round {
  return { writes: seconds * 20, lines: 6, pauseMs: 50 }
}

interface FileWrites {
  recordings: number
  paneLogs: number
}

/** Peers that all stream when they are told to. */
export class Streams {
  #round = 0

  private constructor(
    private readonly sandbox: Sandbox,
    private readonly peers: { id: string; pid: number }[],
  ) {}

  /** On the engine that runs, or is starting, in the sandbox. */
  static async start(sandbox: Sandbox, count: number): Promise<Streams> {
    const streams = new Streams(sandbox, [])
    mkdirSync(streams.#path(''))
    streams.#order('0')
    await withEngine(sandbox, async (engine) => {
      await engine.call('settings.update', { recordingPeerMb: RECORDING_MB })
      for (let index = 0; index < count; index++) {
        const name = peerName(index)
        writeFileSync(streams.#path(name), '')
        const args = ['bash', SCRIPT, streams.#path('orders'), streams.#path(name)]
        const config = { name, args, runtime: 'command', cwd: sandbox.home }
        const { id } = await engine.call('peer.add', config)
        const { status } = await engine.call('peer.start', { peer: id })
        if (status.state !== 'live' || !status.pid) throw new Error(`${name} is ${status.state}.`)
        streams.peers.push({ id, pid: status.pid })
      }
    })
    return streams
  }

  /** What each peer has printed last. */
  get lastLine(): string {
    return `round ${this.#round} is over`
  }

  /** Settles when every peer has done it, with how often Muster wrote to its files meanwhile. */
  async run({ writes, lines, pauseMs }: Round): Promise<FileWrites> {
    const counts = { recordings: 0, paneLogs: 0 }
    const watchers = this.#folders().map((folder) =>
      watch(folder, (event, name) => {
        if (event === 'change' && name === LOG_FILE) counts.paneLogs++
        else if (event === 'change' && name?.endsWith('.rec')) counts.recordings++
      }),
    )
    try {
      this.#order(`${++this.#round} ${writes} ${lines} ${pauseMs / 1000}`)
      for (const [index, { pid }] of this.peers.entries()) {
        while (Number(readFileSync(this.#path(peerName(index)), 'utf8')) !== this.#round) {
          // It throws if the peer has died.
          process.kill(pid, 0)
          await sleep(RECHECK_MS)
        }
      }
      return counts
    } finally {
      for (const watcher of watchers) watcher.close()
    }
  }

  /** Every process in the sandbox but the peers' own programs, which start no others. */
  overhead(): number[] {
    return this.sandbox.pids().filter((pid) => !this.peers.some((peer) => peer.pid === pid))
  }

  tmuxServers(): number[] {
    return listProcesses()
      .filter(({ pid }) => this.peers.some((peer) => peer.pid === pid))
      .map(({ parent }) => parent)
  }

  /** Of all the peers' recordings and launches. */
  diskMegabytes(): number {
    const sizes = this.#folders().flatMap((folder) =>
      readdirSync(folder).map(
        (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0,
      ),
    )
    return sizes.reduce((sum, size) => sum + size, 0) / MB
  }

  #folders(): string[] {
    const home = resolveHome(this.sandbox.env)
    return this.peers.flatMap(({ id }) => [home.launchDir(id), join(home.root, 'recordings', id)])
  }

  #order(line: string): void {
    writeFileSync(this.#path('draft'), `${line}\n`)
    renameSync(this.#path('draft'), this.#path('orders'))
  }

  #path(name: string): string {
    return join(this.sandbox.root, 'streams', name)
  }
}
