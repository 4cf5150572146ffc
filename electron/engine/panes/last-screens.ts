import { rmSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import { PaneSize } from '#shared/pane'
import { readExpendable } from '../files/record-file'
import type { Home } from '../home'
import type { TmuxPane } from '../tmux/pane'

/** Enough to read what led up to an exit. */
const HISTORY = 500

const LastScreen = PaneSize.extend({
  text: z.string(),
  base64: z.string(),
  revision: z.string().nullish(),
})
export type LastScreen = z.infer<typeof LastScreen>

/** What each peer showed when it last ran. */
export class LastScreens {
  readonly #home: Home

  constructor(home: Home) {
    this.#home = home
  }

  /** Does nothing if the pane is gone, or the disk full: a stop must not fail for a picture. */
  async save(peer: string, pane: TmuxPane): Promise<void> {
    try {
      const revision = pane.revision()
      const [{ data, ...size }, text] = await Promise.all([pane.snapshot(HISTORY), pane.text()])
      const screen: LastScreen = { ...size, text, base64: data.toString('base64'), revision }
      await writeFileAtomic(this.#path(peer), JSON.stringify(screen), { fsync: false })
    } catch {
      // The screen that was saved before, if any, stays.
    }
  }

  /** For a pane that goes on running. One that has been still since then needs no client. */
  async update(peer: string, pane: TmuxPane): Promise<void> {
    const revision = pane.revision()
    if (!revision || revision !== this.read(peer)?.revision) await this.save(peer, pane)
  }

  read(peer: string): LastScreen | null {
    return readExpendable(this.#path(peer), LastScreen)
  }

  forget(peer: string): void {
    rmSync(this.#path(peer), { force: true })
  }

  #path(peer: string): string {
    return join(this.#home.peerDir(peer), 'last-screen.json')
  }
}
