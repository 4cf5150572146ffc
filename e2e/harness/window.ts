import { once } from 'node:events'
import { _electron, type ElectronApplication, type Locator, type Page } from '@playwright/test'
import { type Action, acceleratorOf, type CardAction } from '#shared/shortcuts'
import { appCommand } from './installation'
import type { Sandbox } from './sandbox'
import { test as base, expect } from './test'
import { TerminalOnScreen } from './window-terminal'

export { expect }

interface WindowOptions {
  /** Added to the sandbox's environment. */
  env?: Record<string, string>
  /** Chromium's switches. */
  args?: string[]
}

/** A shortcut, as `keyboard.press` takes it. */
export function keysOf(action: Action | CardAction): string {
  const platform = process.platform === 'darwin' ? 'mac' : 'linux'
  return acceleratorOf(action, platform).replace('Command', 'Meta')
}

/** The real app, open in a sandbox. To reopen it, open another in the same sandbox. */
export class AppWindow {
  readonly pid: number
  /** Exceptions that the page did not catch. */
  readonly errors: string[] = []
  /** Settles when the main process has exited. */
  readonly ended: Promise<unknown>

  constructor(
    readonly app: ElectronApplication,
    readonly page: Page,
  ) {
    const main = app.process()
    if (main.pid === undefined) throw new Error('The app has no process.')
    this.pid = main.pid
    this.ended = once(main, 'exit')
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message))
  }

  tile(peer: string): Locator {
    return this.page.locator(`[data-testid="tile"][data-peer="${peer}"]`)
  }

  /** The peer's terminal, in its tile or in the zoomed view. */
  terminal(peer: string, kind?: 'tile' | 'full' | 'attach' | 'shell'): TerminalOnScreen {
    const ofKind = kind ? `[data-kind="${kind}"]` : ''
    return new TerminalOnScreen(this.page.locator(`[data-terminal="${peer}"]${ofKind}`).last())
  }

  /** The pane with its history, as xterm.js holds it. Empty until the terminal is there. */
  paneText(peer: string): Promise<string> {
    return this.terminal(peer).text()
  }

  async resize(width: number, height: number): Promise<void> {
    await this.app.evaluate(
      ({ BrowserWindow }, size) =>
        BrowserWindow.getAllWindows()[0]?.setBounds({ x: 0, y: 0, ...size }),
      { width, height },
    )
  }

  /** Presses an action's shortcut. */
  async press(action: Action): Promise<void> {
    await this.page.keyboard.press(keysOf(action))
  }

  async setClipboard(text: string): Promise<void> {
    await this.app.evaluate(({ clipboard }, content) => clipboard.writeText(content), text)
  }

  /** Puts a white picture on the clipboard. */
  async copyImage(width: number, height: number): Promise<void> {
    await this.app.evaluate(
      async (electron, size) => {
        const image = electron.nativeImage.createFromBitmap(
          Buffer.alloc(size.width * size.height * 4, 255),
          size,
        )
        // Older versions of Electron, such as the one from conda-forge, have only `writeImage`.
        const clipboard: Electron.Clipboard & { writeImage?(image: Electron.NativeImage): void } =
          electron.clipboard
        if (clipboard.writeImage) return clipboard.writeImage(image)
        const png = new Blob([new Uint8Array(image.toPNG())], { type: 'image/png' })
        await clipboard.write([new electron.ClipboardItem({ 'image/png': png })])
      },
      { width, height },
    )
  }

  clipboard(): Promise<string> {
    return this.app.evaluate(({ clipboard }) => clipboard.readText())
  }

  /** Clicks an item of the native menu, by the name of its action. */
  async chooseMenuItem(id: string): Promise<void> {
    await this.app.evaluate(({ Menu }, wanted) => {
      const item = Menu.getApplicationMenu()?.getMenuItemById(wanted)
      if (!item) throw new Error(`The menu has no item "${wanted}".`)
      item.click({ triggeredByAccelerator: false })
    }, id)
  }

  /** As the owner does, so the fleet is handed over. */
  async quit(): Promise<void> {
    // Playwright's own wait is for the app's pipes, which whatever it leaves running may hold.
    this.app.close().catch(() => null)
    await this.ended
  }

  /** As in a crash: nothing is saved or handed over. */
  async kill(): Promise<void> {
    process.kill(this.pid, 'SIGKILL')
    await this.ended
  }
}

async function openWindow(sandbox: Sandbox, options: WindowOptions = {}): Promise<AppWindow> {
  const { program, args } = appCommand()
  const app = await _electron.launch({
    executablePath: program,
    args: [...(options.args ?? []), ...args],
    cwd: sandbox.home,
    env: { ...sandbox.env, ...options.env },
    // Otherwise Playwright forces the light scheme, whatever the app's own setting.
    colorScheme: null,
  })
  sandbox.adopt(app.process().pid)
  return loadedWindowOf(app)
}

/** Waits until the main process has loaded the engine, during which an `evaluate` there can get lost. */
export async function loadedWindowOf(
  app: ElectronApplication,
  timeout?: number,
): Promise<AppWindow> {
  const window = new AppWindow(app, await app.firstWindow({ timeout }))
  await window.page.locator('#root').waitFor({ state: 'attached', timeout })
  // Even a refusal comes only then.
  await window.page.evaluate('muster.call("", {})')
  return window
}

/** `open` is `openWindow` in the test's sandbox. An uncaught error in a page fails the test. */
export const test = base.extend<{ open(options?: WindowOptions): Promise<AppWindow> }>({
  open: async ({ sandbox }, use, testInfo) => {
    const windows: AppWindow[] = []
    await use(async (options) => {
      const window = await openWindow(sandbox, options)
      windows.push(window)
      return window
    })
    if (testInfo.status !== testInfo.expectedStatus) {
      const path = testInfo.outputPath('window.png')
      // The window may be gone, and then the failure itself is all there is to see.
      await windows
        .at(-1)
        ?.page.screenshot({ path, timeout: 5000 })
        .catch(() => null)
    }
    expect(windows.flatMap(({ errors }) => errors)).toEqual([])
  },
})
