import type { Locator } from '@playwright/test'
import { expect } from '../harness/window'
import { buttonIn, type FleetPage } from './fleet-page'

/** The Mail tab. Parties go by their names, and the owner by `owner`. */
export class MailPage {
  /** Its text ends in the count of unread mail. */
  readonly tab: Locator
  readonly list: Locator
  readonly rows: Locator
  readonly filter: Locator
  readonly map: Locator
  readonly conversation: Locator
  /** Those that are drawn, oldest first. */
  readonly messages: Locator
  readonly box: Locator
  readonly to: Locator
  readonly text: Locator

  constructor(readonly ui: FleetPage) {
    const { page } = ui
    this.tab = page.getByRole('banner').getByRole('tab', { name: 'Mail' })
    this.list = page.getByRole('listbox', { name: 'Conversations' })
    this.rows = this.list.getByRole('option')
    this.filter = page.getByLabel('Filter conversations')
    this.map = page.getByRole('region', { name: 'Map' })
    this.conversation = page.getByRole('region', { name: 'Conversation', exact: true })
    this.messages = this.conversation.getByTestId('message')
    this.box = page.getByRole('form', { name: 'Write' })
    this.to = this.box.getByRole('combobox', { name: 'To' })
    this.text = this.box.getByLabel('Message', { exact: true })
  }

  row(one: string, other = 'owner'): Locator {
    return this.list.locator(`[data-conversation="${titleOf(one, other)}"]`)
  }

  node(name: string): Locator {
    return this.map.locator(`[data-party="${name}"]`)
  }

  /** The badge on the line between two parties. */
  line(one: string, other = 'owner'): Locator {
    return this.map.getByRole('button', { name: new RegExp(`^${titleOf(one, other)}:`) })
  }

  /** Shows the tab, and in it the conversation of these two. */
  async open(one: string, other = 'owner'): Promise<void> {
    await this.tab.click()
    await this.row(one, other).click()
    await expect(this.conversation.getByRole('heading').first()).toHaveText(titleOf(one, other))
  }

  /** By a part of its body. */
  message(text: string): Locator {
    return this.messages.filter({ has: this.ui.page.locator('.message-body', { hasText: text }) })
  }

  /** One of queued, delivering, delivered and failed or, for the owner's own, unread and read. */
  status(text: string): Locator {
    return this.message(text).getByTestId('status')
  }

  async address(...addresses: string[]): Promise<void> {
    for (const address of addresses) {
      await this.to.fill(address)
      await expect(this.box.getByRole('option', { selected: true })).toContainText(address)
      await this.to.press('Enter')
    }
  }

  async send(text: string): Promise<void> {
    await this.text.fill(text)
    await buttonIn(this.box, 'Send').click()
    await expect(this.text).toHaveValue('')
  }
}

function titleOf(...names: string[]): string {
  const others = names.filter((name) => name !== 'owner').sort()
  return (others.length < 2 ? [...others, 'you'] : others).join(' and ')
}
