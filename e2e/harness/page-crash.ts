import { expect } from '@playwright/test'
import { signal, untilEnded } from '../world/processes'
import type { AppWindow } from './window'

/** The process of the window's page, once that has loaded. Otherwise 0. */
export function pagePid({ app }: AppWindow): Promise<number> {
  return app.evaluate(({ BrowserWindow }) => {
    const page = BrowserWindow.getAllWindows()[0]?.webContents
    return page && !page.isCrashed() && !page.isLoading() ? page.getOSProcessId() : 0
  })
}

/** Kills the page's process, and returns once the window has loaded the page in another. */
export async function crashPage(window: AppWindow): Promise<void> {
  const killed = await killPage(window)
  await expect.poll(async () => [0, killed].includes(await pagePid(window))).toBe(false)
}

export async function killPage(window: AppWindow): Promise<number> {
  let pid = 0
  await expect(async () => {
    pid = await pagePid(window)
    expect(pid).toBeGreaterThan(0)
  }).toPass()
  signal(pid, 'SIGKILL')
  await untilEnded(pid)
  return pid
}
