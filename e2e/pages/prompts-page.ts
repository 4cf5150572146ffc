import type { Locator, Page } from '@playwright/test'
import { expect } from '../harness/window'
import { buttonIn, type FleetPage } from './fleet-page'

/** The composer. A file is named as `scope/name`. */
export class PromptsPage {
  readonly page: Page
  readonly outline: Locator
  readonly source: Locator
  readonly editor: Locator
  readonly preview: Locator
  readonly composed: Locator
  readonly reached: Locator

  constructor(readonly ui: FleetPage) {
    const { page } = ui
    this.page = page
    this.outline = page.getByRole('complementary', { name: 'Prompt files' })
    this.source = page.getByRole('region', { name: 'Source', exact: true })
    this.editor = this.source.getByRole('textbox', { name: 'Editor' })
    this.preview = page.getByRole('region', { name: 'Preview', exact: true })
    this.composed = this.preview.getByRole('textbox', { name: 'Composed prompt' })
    this.reached = ui.dialog
      .getByRole('list', { name: 'Peers that it changes' })
      .getByRole('listitem')
  }

  /** With null, the global scope. */
  async choose(peer: string | null): Promise<void> {
    await this.page.getByRole('tab', { name: 'Prompts' }).click()
    await this.outline
      .getByLabel('Prompt of', { exact: true })
      .selectOption({ label: peer ?? 'Global scope' })
    await expect(this.preview.getByRole('heading')).toContainText(` ${peer ?? 'every peer'} `)
  }

  row(file: string): Locator {
    return this.outline.locator(`[data-file="${file}"]`)
  }

  async open(file: string): Promise<void> {
    await this.row(file).getByRole('button').click()
    await expect(this.row(file)).toHaveAttribute('data-current', 'true')
  }

  /** Makes a file in the default scope, and leaves the keyboard in its editor. */
  async create(name: string): Promise<void> {
    await buttonIn(this.outline, 'New file').click()
    await this.ui.field('Name').fill(name)
    await this.ui.submit('Create')
    await expect(this.editor).toBeFocused()
  }

  async append(text: string): Promise<void> {
    await this.editor.press('ControlOrMeta+End')
    await this.page.keyboard.type(text)
  }

  async propose(): Promise<void> {
    await buttonIn(this.source, 'Preview and apply').click()
  }

  /** Presses a button of a dialog that leads on to another. */
  async next(button: string): Promise<void> {
    await buttonIn(this.ui.dialog, button).click()
  }

  side(name: string): Locator {
    return this.ui.dialog.getByRole('textbox', { name })
  }

  /** The whole preview, as a copy of it gives it. Only the lines in sight are in the page. */
  async previewedText(): Promise<string> {
    await this.ui.window.setClipboard('')
    await this.composed.press('ControlOrMeta+a')
    await this.composed.press('ControlOrMeta+c')
    await expect.poll(() => this.ui.window.clipboard()).not.toBe('')
    return this.ui.window.clipboard()
  }
}
