import { join } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'
import { intelligenceOf, kindOf } from '#adapters/registry'
import type { PeerConfig } from '#shared/peer'
import type { PromptFile, Root } from '#shared/prompt/files'
import type { KnownPeer, PromptSources } from '#shared/prompt/sources'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import type { Home } from '../home'
import { type Host, thisHost, today } from './host'
import { readRoot } from './read'

/** The folder scope, in a peer's folder. */
const FOLDER_DIR = '.iapeer'

/** One look at the prompt files. A root that many peers share is read once. */
export class Reading {
  readonly host: Host
  readonly peers: PeerRecord[]
  readonly library: Root
  readonly #home: Home
  readonly #files = new Map<string, Promise<PromptFile[]>>()
  readonly #destinations = new Map<string, string>()
  readonly #known: KnownPeer[]

  static async begin(home: Home, fleet: Fleet): Promise<Reading> {
    return new Reading(home, await thisHost(), fleet.all())
  }

  constructor(home: Home, host: Host, peers: PeerRecord[]) {
    this.#home = home
    this.host = host
    this.peers = peers
    this.#known = peers.map(asKnown)
    this.library = { scope: 'library', dir: home.library }
  }

  /** Of every peer, and the library. */
  get roots(): Root[] {
    const all = [null, ...this.peers].flatMap((peer) => this.rootsOf(peer))
    return [...new Map([...all, this.library].map((root) => [root.dir, root])).values()]
  }

  rootsOf(peer: PeerRecord | null): Root[] {
    const global: Root = { scope: 'global', dir: this.host.globalDir }
    if (!peer) return [global]
    if (kindOf(peer.config) === 'router') return []
    const folder: Root = { scope: 'folder', dir: join(peer.config.cwd, FOLDER_DIR) }
    const own: Root = { scope: 'peer', dir: this.#home.promptDir(peer.id) }
    const same = this.#destinationOf(folder) === this.#destinationOf(global)
    return same ? [global, own] : [global, folder, own]
  }

  filesOf(root: Root): Promise<PromptFile[]> {
    const files = this.#files.get(root.dir) ?? readRoot(root)
    this.#files.set(root.dir, files)
    return files
  }

  /** With null, of the global scope alone. */
  async sourcesOf(peer: PeerRecord | null): Promise<PromptSources> {
    const { facts, userHome } = this.host
    const roots = this.rootsOf(peer)
    const files = (await Promise.all(roots.map((root) => this.filesOf(root)))).flat()
    const shared = { known: this.#known, userHome, roots }
    if (!peer) return { ...shared, identity: null, files, off: [] }
    const { name: personality, description, cwd, promptOff: off, promptMode, review } = peer.config
    return {
      ...shared,
      off,
      ...((promptMode === 'none' || kindOf(peer.config) === 'router') && { withheld: true }),
      ...(review && { reviewed: true }),
      identity: { personality, description, 'peer-cwd': cwd, ...facts, today: today() },
      files: files.map((file) => confined(file, peer.config)),
    }
  }

  #destinationOf({ dir }: Root): string {
    const destination = this.#destinations.get(dir) ?? destinationOf(dir)
    this.#destinations.set(dir, destination)
    return destination
  }
}

/** Whether a folder's prompt file may lead there. A clone could otherwise feed a private key to a model. */
export function mayReach(target: string, { cwd, promptLinks }: PeerConfig): boolean {
  return target.startsWith(join(destinationOf(cwd), '/')) || promptLinks.includes(target)
}

function confined(file: PromptFile, config: PeerConfig): PromptFile {
  if (file.scope !== 'folder' || mayReach(file.target, config)) return file
  const message = `${file.path} links out of the folder, to ${file.target}. Accept that in the Prompts view, or with: muster prompt ${config.name} --accept-link PATH.`
  return { ...file, text: '', problem: { type: 'link', message } }
}

function asKnown({ config }: PeerRecord): KnownPeer {
  const { name, description, runtime } = config
  return { name, description, runtime, intelligence: intelligenceOf(config) }
}
