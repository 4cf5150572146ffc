import { chmodSync, lstatSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { sha256 } from '#adapters/sha256'
import { messageOf, Refusal } from '#shared/refusal'
import { homeRoot } from './home-root'

/** macOS allows a socket 104 bytes of path. This leaves room for the longest name that we use. */
const MAX_SOCKET_DIR_BYTES = 78

/** Where everything of one Muster lives. */
export class Home {
  readonly root: string
  readonly sockets: string

  constructor(root: string) {
    this.root = root
    const inside = join(root, 'run')
    const digest = sha256(root).slice(0, 16)
    // Not the temporary folder of the environment: every process must arrive at the same place.
    const outside = `/tmp/muster-${process.getuid?.()}-${digest}`
    this.sockets = Buffer.byteLength(inside) <= MAX_SOCKET_DIR_BYTES ? inside : outside
  }

  get database(): string {
    return join(this.root, 'muster.db')
  }

  get history(): string {
    return join(this.root, 'history.db')
  }

  get settings(): string {
    return join(this.root, 'settings.json')
  }

  get presets(): string {
    return join(this.root, 'presets.json')
  }

  get reviewers(): string {
    return join(this.root, 'reviewers.json')
  }

  /** Where the Desk is, unless the file below names another folder. */
  get desk(): string {
    return join(this.root, 'desk')
  }

  get deskPointer(): string {
    return join(this.root, 'desk.json')
  }

  get worktrees(): string {
    return join(this.root, 'worktrees.json')
  }

  get devices(): string {
    return join(this.root, 'devices')
  }

  get schedules(): string {
    return join(this.root, 'schedules')
  }

  get hosts(): string {
    return join(this.root, 'hosts')
  }

  get membership(): string {
    return join(this.root, 'membership.json')
  }

  get jobs(): string {
    return join(this.root, 'jobs')
  }

  relayFile(
    name:
      | 'choice.json'
      | 'credential.json'
      | 'server.json'
      | 'nats-server.conf'
      | 'store'
      | 'begun',
  ): string {
    return join(this.root, 'relay', name)
  }

  get reviews(): string {
    return join(this.root, 'reviews')
  }

  get library(): string {
    return join(this.root, 'library')
  }

  get attachments(): string {
    return join(this.root, 'attachments')
  }

  /** The peer's own prompt files. They are the owner's writing, so they outlast the peer. */
  promptDir(peer: string): string {
    return join(this.root, 'prompts', peer)
  }

  /** The exact prompt of its current or latest launch. */
  launchedPrompt(peer: string): string {
    return join(this.launchDir(peer), 'prompt.md')
  }

  get engineSocket(): string {
    return join(this.sockets, 'engine.sock')
  }

  runFile(name: 'engine.lock' | 'engine.pid' | 'owner.token' | 'jumps.json'): string {
    return join(this.root, 'run', name)
  }

  peerDir(peer: string): string {
    return join(this.root, 'peers', peer)
  }

  /** The files of the peer's current or latest launch. */
  launchDir(peer: string): string {
    return join(this.peerDir(peer), 'launch')
  }

  tmuxSocket(peer: string): string {
    return join(this.sockets, `${peer}.sock`)
  }

  serviceSocket(peer: string): string {
    return join(this.sockets, `${peer}.service`)
  }

  /** Creates the folders, for this user alone. */
  prepare(): void {
    try {
      for (const dir of [this.root, join(this.root, 'run'), this.sockets]) {
        mkdirSync(dir, { recursive: true, mode: 0o700 })
      }
      this.checkSockets()
      for (const dir of [this.root, this.sockets]) chmodSync(dir, 0o700)
    } catch (error) {
      const remedy = 'Set MUSTER_HOME to a folder of your own.'
      throw new Refusal('failed', `Cannot use ${this.root}: ${messageOf(error)}. ${remedy}`)
    }
  }

  /** Under /tmp, someone else could have made the folder first. */
  checkSockets(): void {
    const stats = lstatSync(this.sockets, { throwIfNoEntry: false })
    if (stats && (!stats.isDirectory() || stats.uid !== process.getuid?.())) {
      throw new Refusal('failed', `${this.sockets} is not a folder that belongs to you`)
    }
  }
}

export function resolveHome(env: NodeJS.ProcessEnv): Home {
  return new Home(homeRoot(env))
}
