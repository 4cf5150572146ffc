import { DEFAULT_CONFIG, type Peer } from '#shared/peer'
import type { Params } from '#shared/protocol/commands'
import type { Sandbox } from '../harness/sandbox'
import { test as base, expect } from '../harness/window'
import { callEngine } from '../harness/window-peers'
import { FleetPage } from './fleet-page'

export { expect }

/** Sets the scene behind the window's back, and reads what the engine holds. */
class Backstage {
  constructor(readonly sandbox: Sandbox) {}

  add(params: Params<'peer.add'>): Promise<Peer> {
    return callEngine(this.sandbox, 'peer.add', params)
  }

  /** A sleeping peer whose program prints its name and then echoes. */
  program(name: string, cwd = this.sandbox.home): Promise<Peer> {
    const args = ['sh', '-c', `echo "this is ${name}"; exec cat`]
    return this.add({ name, runtime: 'command', cwd, args })
  }

  /** A live Claude in a trusted repository of its own. */
  async claude(name: string, task?: string, files?: Record<string, string>): Promise<Peer> {
    const cwd = this.sandbox.repo(name, { files })
    // Trust is not written to Claude's config, which a Claude that is running may overwrite.
    const trust = { ...DEFAULT_CONFIG.trust, folder: true }
    return this.start(await this.add({ name, runtime: 'claude', cwd, trust }), task)
  }

  start(peer: Peer, task?: string): Promise<Peer> {
    return callEngine(this.sandbox, 'peer.start', { peer: peer.id, task })
  }

  async send(peer: Peer, body: string): Promise<void> {
    await callEngine(this.sandbox, 'mail.send', { to: [peer.id], body })
  }

  peers(): Promise<Peer[]> {
    return callEngine(this.sandbox, 'peer.list', {})
  }

  async peer(name: string): Promise<Peer | undefined> {
    return (await this.peers()).find((peer) => peer.name === name)
  }

  async waiting(): Promise<string[]> {
    return (await callEngine(this.sandbox, 'approval.list', {})).map(({ peerName }) => peerName)
  }
}

/** `ui` is an open window of 1600 by 900, connected to its engine. */
export const test = base.extend<{ ui: FleetPage; backstage: Backstage }>({
  ui: async ({ open }, use) => {
    const ui = new FleetPage(await open())
    await ui.window.resize(1600, 900)
    await expect(ui.statusBar).toContainText('No peers')
    await use(ui)
  },
  backstage: ({ sandbox }, use) => use(new Backstage(sandbox)),
})
