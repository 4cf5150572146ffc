import type { Locator } from '@playwright/test'
import { expect } from '../harness/window'
import { buttonIn, type FleetPage } from './fleet-page'

/** The top tabs, the rules and the audit. */
export class ApprovalsPage {
  readonly rules: Locator
  readonly audit: Locator
  readonly table: Locator
  readonly requests: Locator
  readonly detail: Locator
  readonly search: Locator

  constructor(readonly ui: FleetPage) {
    this.rules = ui.page.getByRole('region', { name: 'Rules' })
    this.audit = ui.page.getByRole('region', { name: 'Audit' })
    this.table = this.audit.getByRole('grid', { name: 'Requests' })
    this.requests = this.audit.getByTestId('request')
    this.detail = this.audit.getByRole('region', { name: 'Request' })
    this.search = this.audit.getByLabel('Search the audit')
  }

  tab(name: string): Locator {
    return this.ui.page.getByRole('banner').getByRole('tab', { name })
  }

  rule(text: string): Locator {
    return this.rules.getByTestId('rule').filter({ hasText: text })
  }

  /** Chooses an effect or a scope in the open dialog. */
  choose(name: string): Promise<void> {
    return this.ui.dialog.getByRole('radio', { name }).click()
  }

  async revoke(text: string): Promise<void> {
    await buttonIn(this.rule(text), 'Revoke').click()
    await this.ui.submit('Revoke')
    await expect(this.rule(text)).toBeHidden()
  }
}
