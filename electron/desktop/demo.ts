import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { Refusal } from '#shared/refusal'
import { loginEnvironment } from '../engine/environment/login'
import { withoutInheritedDescriptors } from '../engine/processes/descriptors'
import type { Page } from './page'

/** The demo is a program of its own, with its own home and window, and it may outlive this one. */
export function serveDemo(page: Page, script: string): void {
  let running = false

  page.handle('demo.start', async () => {
    // Started from the desktop, the window has no PATH that leads to Node or Homebrew.
    const { PATH } = (await loginEnvironment()).env
    if (running) throw new Refusal('conflict', 'The demo is already open in another window.')
    running = true
    const demo = spawn(...withoutInheritedDescriptors(process.execPath, [script]), {
      env: { ...process.env, PATH, ELECTRON_RUN_AS_NODE: '1' },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    return new Promise<void>((ready, fail) => {
      let problem = 'The demo ended before it was ready.'
      createInterface(demo.stdout).on('line', (line) => {
        if (line === 'ready') ready()
        else page.emit('demo.progress', { line })
      })
      createInterface(demo.stderr).on('line', (line) => {
        problem = line || problem
      })
      demo.on('error', fail)
      demo.on('close', () => {
        running = false
        fail(new Refusal('failed', problem))
      })
    })
  })
}
