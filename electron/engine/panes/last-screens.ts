import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import { PaneSize } from '#shared/pane'
import type { Home } from '../home'
import type { TmuxPane } from '../tmux/pane'

/** Enough to read what led up to an exit. */
const HISTORY = 500

const LastScreen = PaneSize.extend({ text: z.string(), base64: z.string() })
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
      const [{ data, ...size }, text] = await Promise.all([pane.snapshot(HISTORY), pane.text()])
      const screen: LastScreen = { ...size, text, base64: data.toString('base64') }
      await writeFileAtomic(this.#path(peer), JSON.stringify(screen), { fsync: false })
    } catch {
      // The screen that was saved before, if any, stays.
    }
  }

  read(peer: string): LastScreen | null {
    try {
      return LastScreen.parse(JSON.parse(readFileSync(this.#path(peer), 'utf8')))
    } catch {
      return null
    }
  }

  forget(peer: string): void {
    rmSync(this.#path(peer), { force: true })
  }

  #path(peer: string): string {
    return join(this.#home.peerDir(peer), 'last-screen.json')
  }
}
