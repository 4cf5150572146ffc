import jsQR from 'jsqr'
import { addCommand } from '../cli/fleet'
import { IN_LONG_RUN } from '../harness/size'
import { TerminalOnScreen } from '../harness/window-terminal'
import { buttonIn, FleetPage } from '../pages/fleet-page'
import { expect, pairPhone, test } from './phone'

/** Reads the code as a camera would, from its pixels. */
async function scan(code) {
  const { data, size } = await code.evaluate(async (svg) => {
    const size = 300
    const image = new Image()
    image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`
    await image.decode()
    const context = new OffscreenCanvas(size, size).getContext('2d')
    context.drawImage(image, 0, 0, size, size)
    return { size, data: context.getImageData(0, 0, size, size).data }
  })
  return jsQR(Uint8ClampedArray.from(data), size, size).data
}

async function openSettings(open) {
  const ui = new FleetPage(await open())
  await ui.window.resize(1400, 900)
  await expect(ui.statusBar).toContainText('No peers')
  return {
    ui,
    photograph: (name) => ui.page.screenshot({ path: test.info().outputPath(`${name}.png`) }),
  }
}

test(
  'the web console is set up, paired by its QR code and revoked in Settings',
  IN_LONG_RUN,
  async ({ sandbox, open, phone }) => {
    const { ui, photograph } = await openSettings(open)
    await ui.command('Routers')
    await photograph('off')
    await buttonIn(ui.dialog.getByRole('region', { name: 'Web console' }), 'Set up…').click()
    await ui.fill({ 'Listen on': '0.0.0.0:7420' })
    await buttonIn(ui.dialog, 'Turn on').click()
    await expect(ui.dialog.getByRole('alert')).toContainText(
      '0.0.0.0 is not loopback, so it needs TLS',
    )
    await photograph('form')
    await ui.dialog.getByText(/^More/).click()
    await ui.fill({ 'Your own program': '/bin/true' })
    await expect(ui.dialog.getByRole('checkbox', { checked: true })).toHaveCount(0)
    await ui.fill({ 'Your own program': '' })
    await expect(ui.dialog.getByRole('checkbox', { checked: true })).toHaveCount(3)
    await ui.fill({ 'Listen on': '127.0.0.1:0' })
    await buttonIn(ui.dialog, 'Turn on').click()
    await expect(ui.dialog).toContainText('Listening on http://127.0.0.1:')
    await (await addCommand(sandbox, 'size', 'while read -r _; do stty size; done')).do('start')

    await buttonIn(ui.dialog, 'Pair a phone…').click()
    const link = await scan(ui.dialog.getByRole('img', { name: 'QR code' }))
    await photograph('pair')
    const page = await phone()
    await pairPhone(page, link, 'Pixel')
    const row = ui.dialog.getByRole('group', { name: 'Pixel' })
    await expect(row.getByLabel('Approve')).toBeChecked()
    await row.getByLabel('Type').click()
    await expect(page.getByText('Pixel may view, approve, type.')).toBeVisible()
    await photograph('on')
    await ui.submit('Done')
    await expect.poll(() => ui.window.paneText('web')).toContain('Pixel has connected.')

    // The pane keeps the size that the window gave it.
    const tile = ui.window.terminal('size')
    await page.locator('[data-peer="size"]').tap()
    const size = await tile.size()
    await page.setViewportSize({ width: 844, height: 390 })
    await page.getByRole('button', { name: 'Enter' }).tap()
    await expect
      .poll(() => new TerminalOnScreen(page.locator('[data-terminal]')).text())
      .toContain(size)
    expect(await tile.size()).toBe(size)
    await photograph('tiles')

    await ui.command('Routers')
    await buttonIn(row, 'Revoke Pixel').click()
    await expect(page.getByText('This device is no longer paired')).toBeVisible()
  },
)

test('schedules are made, edited, paused and removed in the window', async ({ sandbox, open }) => {
  const { ui, photograph } = await openSettings(open)
  await addCommand(sandbox, 'bob', 'exec cat')
  await ui.command('Schedules')
  await photograph('none')
  await buttonIn(ui.dialog, 'Set up the notifier…').click()
  await buttonIn(ui.dialog, 'Turn on').click()
  await buttonIn(ui.dialog, 'New schedule…').click()
  await ui.field('To').fill('bob')
  await ui.page.getByRole('option', { name: 'bob' }).click()
  const pattern = 'Minute, hour, day, month and weekday'
  await ui.fill({
    Topic: 'Stand-up',
    Message: 'What is left?',
    [pattern]: '61 9 * * *',
    'Time zone': 'Asia/Tokyo',
  })
  await expect(ui.dialog).toContainText('is not a cron pattern')
  await ui.fill({ [pattern]: '30 9 1 1 *' })
  await photograph('form')
  await buttonIn(ui.dialog, 'Save').click()
  const row = ui.dialog.getByRole('listitem', { name: 'Stand-up' })
  await expect(row).toContainText('To bob · 30 9 1 1 * (Asia/Tokyo)')
  expect(new Date((await sandbox.json(['schedule']))[0].nextAt).toISOString()).toContain(
    '01-01T00:30',
  )

  await buttonIn(row, 'Edit').click()
  await ui.dialog.getByRole('radio', { name: 'Watch a command' }).click()
  await ui.fill({ Command: 'echo one line; exec sleep 600' })
  await buttonIn(ui.dialog, 'Save').click()
  await expect
    .poll(() => sandbox.json(['mailbox', 'peek', 'bob']))
    .toMatchObject([{ topic: 'Stand-up', body: 'What is left?\n\none line' }])
  await buttonIn(row, 'Pause').click()
  await expect(row).toContainText('paused')
  await photograph('list')
  await buttonIn(row, 'Remove').click()
  await buttonIn(ui.dialog, 'Remove').click()
  await expect(ui.dialog).toContainText('No schedules')
  expect(await sandbox.json(['schedule'])).toEqual([])
})
