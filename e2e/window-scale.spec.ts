import type { Locator } from '@playwright/test'
import { peerName } from './bench/muster'
import { OLDEST_WORD } from './bench/scale/rows'
import { searchMail, seedFleet } from './bench/scale/seed'
import { IN_LONG_RUN, LONG } from './harness/size'
import { expect, test } from './harness/window'

const [PEERS, ROWS] = LONG ? [200, 100_000] : [12, 2000]
/** A screenful, and a few to each side. */
const MOST_DRAWN = 50

/** Scrolls to a list's older end until it has grown to this height, and checks what is drawn. */
async function scrollFar(list: Locator, rows: Locator, end: 'top' | 'bottom', height: number) {
  const scroll = (): Promise<number> =>
    list.evaluate((element, towards) => {
      element.scrollTop = towards === 'top' ? 0 : element.scrollHeight
      return element.scrollHeight
    }, end)
  await expect.poll(scroll, { intervals: [50] }).toBeGreaterThan(height)
  await expect(rows.first()).toBeAttached()
  expect(await rows.count()).toBeLessThan(MOST_DRAWN)
}

test(
  'the long views draw few rows, and find the oldest of them all',
  IN_LONG_RUN,
  async ({ sandbox, open }) => {
    await seedFleet(sandbox, PEERS, ROWS)
    const { page } = await open()
    const showTab = (name: string) => page.getByRole('banner').getByRole('tab', { name }).click()
    const filter = page.getByLabel('Filter conversations')
    const results = page.getByRole('region', { name: 'Search results' })
    const found = results.getByRole('listbox')
    const conversation = page.getByRole('region', { name: 'Conversation', exact: true })

    await test.step('a long conversation', async () => {
      await showTab('Mail')
      const rows = page.getByRole('listbox', { name: 'Conversations' }).getByRole('option')
      await expect(rows.first()).toBeVisible()
      expect(await rows.count()).toBeLessThan(MOST_DRAWN)
      await filter.fill(`${peerName(0)} ${peerName(1)}`)
      await page.locator(`[data-conversation="${peerName(0)} and ${peerName(1)}"]`).click()
      const log = conversation.getByRole('log')
      await scrollFar(log, log.getByTestId('message'), 'top', 10_000)
    })

    await test.step('a search that finds much, and one that finds nothing', async () => {
      await filter.fill('CAFÉ please')
      await page.getByRole('button', { name: 'Search all messages' }).click()
      await expect(results.getByRole('status')).toHaveText('Latest 100 messages')
      await expect(found.locator('mark').first()).toHaveText(/café|please/i)
      await scrollFar(found, found.getByRole('option'), 'bottom', 12_000)
      await found.press('Home')
      await expect(results.getByTestId('message')).toContainText('café')
      await filter.fill('%')
      await filter.press('Enter')
      await expect(results).toContainText('No message matches')
      await filter.press('Escape')
      await expect(page.getByRole('region', { name: 'Map' })).toBeVisible()
    })

    await test.step('the oldest message, and from it its conversation', async () => {
      await searchMail(page)
      await expect(results.getByRole('status')).toHaveText('1 message')
      await found.getByRole('option').click()
      await expect(results.getByTestId('message')).toContainText(`The ${OLDEST_WORD} has landed.`)
      const sender = await results.getByTestId('message').locator('header strong').innerText()
      await found.press('Enter')
      await expect(conversation.getByRole('heading').first()).toContainText(sender)
    })

    await test.step('the audit', async () => {
      await showTab('Approvals')
      const table = page.getByRole('grid', { name: 'Requests' })
      await scrollFar(table, table.getByTestId('request'), 'bottom', 30_000)
      await page.getByLabel('Search the audit').pressSequentially(OLDEST_WORD)
      await expect(table.getByTestId('request')).toHaveText([new RegExp(`launch ${OLDEST_WORD}`)])
    })

    await test.step('the activity', async () => {
      await showTab('Activity')
      const timeline = page.getByRole('listbox', { name: 'Events' })
      await scrollFar(timeline, timeline.getByRole('option'), 'bottom', 30_000)
      await page.getByLabel('Search the activity').pressSequentially(`${OLDEST_WORD} launch wants`)
      await expect(timeline.getByRole('option')).toHaveText([new RegExp(OLDEST_WORD)])
    })
  },
)
