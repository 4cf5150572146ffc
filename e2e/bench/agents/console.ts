import { setTimeout as sleep } from 'node:timers/promises'
import type { Client } from '#shared/protocol/client'
import { resolveHome } from '../../../electron/engine/home'
import type { Sandbox } from '../../harness/sandbox'
import { connectAsOwner } from '../../world/engine'
import type { Files } from '../../world/repository'
import { openMuster, withEngine } from '../muster'
import type { Rig } from '../scenario'
import type { BenchWindow } from '../window'
import { MODEL } from './claude'
import { WatchedPane } from './watched-pane'

/** A new window checks the agents' versions and logins, which neither side should run beside. */
const OPENING_MS = 3000
/** A tile claims its size once that has settled, and Claude then redraws. */
const RESIZE_MS = 700
const RETRY_MS = 50
const PROMPT_IS_PAINTED = `document.querySelector('.xterm-rows')?.textContent.includes('❯')`

/** The real window, for gated Claude peers that all work in one trusted folder. */
export class Console {
  private constructor(
    readonly sandbox: Sandbox,
    readonly cwd: string,
    readonly window: BenchWindow,
    readonly engine: Client,
  ) {}

  static async open(rig: Rig, files?: Files): Promise<Console> {
    const sandbox = await rig.sandbox()
    // Before the window opens, since its login check rewrites Claude's config.
    const cwd = sandbox.repo('shop', { files, trusted: true })
    const window = await openMuster(sandbox)
    await withEngine(sandbox, (engine) => engine.call('engine.info', {}))
    await rig.settle(OPENING_MS)
    const engine = await connectAsOwner(sandbox.env)
    return new Console(sandbox, cwd, window, engine)
  }

  /** Adds a peer, starts it, and gives its id. */
  async start(name: string): Promise<string> {
    const config = { name, cwd: this.cwd, runtime: 'claude', model: MODEL }
    const { id } = await this.engine.call('peer.add', config)
    await this.engine.call('peer.start', { peer: id })
    return id
  }

  /** The same, and waits until its tile has painted Claude's prompt and given the pane its size. */
  async startOnScreen(name: string): Promise<string> {
    const peer = await this.start(name)
    while (!(await this.window.devTools.evaluate(PROMPT_IS_PAINTED))) await sleep(RETRY_MS)
    await sleep(RESIZE_MS)
    return peer
  }

  watch(peer: string): WatchedPane {
    const socket = resolveHome(this.sandbox.env).tmuxSocket(peer)
    return new WatchedPane(this.sandbox, socket, ['attach'])
  }
}
