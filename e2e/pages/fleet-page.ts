import type { Locator, Page } from '@playwright/test'
import { type AppWindow, expect } from '../harness/window'

/** The window as its owner sees it, found by roles and labels. */
export class FleetPage {
  readonly page: Page
  readonly sidebar: Locator
  readonly list: Locator
  readonly zoom: Locator
  readonly dialog: Locator
  readonly decided: Locator
  readonly selectedCards: Locator
  readonly toasts: Locator
  readonly statusBar: Locator

  constructor(readonly window: AppWindow) {
    const { page } = window
    this.page = page
    this.sidebar = page.getByRole('tree', { name: 'Peers' })
    this.list = page.getByRole('grid', { name: 'List' })
    this.zoom = page.getByTestId('zoom')
    this.dialog = page.getByRole('dialog')
    this.decided = page.getByRole('region', { name: 'Just decided' })
    this.selectedCards = page.getByRole('region', { name: 'Selected requests' })
    this.toasts = page.getByRole('region', { name: 'Notifications' })
    this.statusBar = page.getByRole('contentinfo')
  }

  row(peer: string): Locator {
    return this.sidebar.locator(`[data-peer="${peer}"]`)
  }

  card(peer: string): Locator {
    return this.page.locator(`[data-testid="card"][data-peer="${peer}"]`)
  }

  standing(peer: string): Locator {
    return this.window.tile(peer).getByTestId('standing')
  }

  /** The peers drawn inside a view, in order. */
  namesIn(view: Locator): Promise<(string | null)[]> {
    return view
      .locator('[data-peer]')
      .evaluateAll((elements) => elements.map((element) => element.getAttribute('data-peer')))
  }

  field(label: string): Locator {
    return this.dialog.getByLabel(label, { exact: true })
  }

  async fill(fields: Record<string, string>): Promise<void> {
    for (const [label, value] of Object.entries(fields)) await this.field(label).fill(value)
  }

  async submit(button: string): Promise<void> {
    await buttonIn(this.dialog, button).click()
    await expect(this.dialog).toBeHidden()
  }

  async openNewPeer(runtime: string): Promise<void> {
    await buttonIn(this.page.getByRole('banner'), 'New peer').click()
    await this.dialog.getByRole('radio', { name: runtime }).check()
  }

  /** Chooses from the context menu of the peer's row in the sidebar. */
  async act(peer: string, action: string): Promise<void> {
    await this.row(peer).click({ button: 'right' })
    await this.page.getByRole('menuitem', { name: action, exact: true }).click()
  }

  /** Runs the palette's best match. */
  async command(query: string): Promise<void> {
    await this.window.press('palette')
    await this.dialog.getByRole('combobox').fill(query)
    await expect(this.dialog.getByRole('option').first()).toHaveAttribute('aria-selected', 'true')
    await this.page.keyboard.press('Enter')
  }

  async allow(peer: string, button = 'Allow'): Promise<void> {
    const allow = buttonIn(this.card(peer), button)
    // Scrolling to the button moves it, so the wait for it to settle must come afterwards.
    await allow.hover()
    await allow.click()
  }

  async deny(peer: string, reason: string): Promise<void> {
    await buttonIn(this.card(peer), 'Deny…').click()
    await this.card(peer).getByLabel('Reason').fill(reason)
    await buttonIn(this.card(peer), 'Deny').click()
  }

  /** Makes the native picker, which no test can click, answer with this path. */
  async willPick(path: string): Promise<void> {
    await this.window.app.evaluate(({ dialog }, picked) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] })
    }, path)
  }
}

export function buttonIn(scope: Locator, name: string): Locator {
  return scope.getByRole('button', { name, exact: true })
}
