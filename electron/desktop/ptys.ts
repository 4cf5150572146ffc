import { chmod } from 'node:fs/promises'
import { join } from 'node:path'
import { app } from 'electron'
import type { IPty } from 'node-pty'
import { messageOf, Refusal } from '#shared/refusal'
import { withoutInheritedDescriptors } from '../engine/processes/descriptors'
import type { OwnClient } from './own-client'
import type { Page } from './page'

/** Characters sent but not yet parsed. The gap keeps a flood from pausing on every chunk. */
const PAUSE_ABOVE = 256 * 1024
const RESUME_BELOW = 32 * 1024

interface Pty {
  /** Null while it starts. */
  process: IPty | null
  unparsed: number
}

/** Terminals of the page's own. Each ends with its view, and at the latest with the page. */
export function servePtys(page: Page, own: OwnClient): void {
  const ptys = new Map<string, Pty>()
  const close = (id: string): void => {
    const running = ptys.get(id)?.process
    ptys.delete(id)
    running?.kill('SIGHUP')
    // A program that is blocked on a full terminal cannot act on the signal.
    running?.resume()
  }

  page.handle('pty.open', async ({ pty: id, program: wanted, size }) => {
    close(id)
    const pty: Pty = { process: null, unparsed: 0 }
    ptys.set(id, pty)
    const [{ spawn }, { argv, cwd, env }] = await Promise.all([
      loadNodePty(),
      'peer' in wanted ? own.call('pane.terminal', wanted) : own.call('host.terminal', wanted),
    ])
    const [program, ...args] = argv
    if (!program) throw new Refusal('failed', 'The engine named no program for this terminal.')
    if (ptys.get(id) !== pty) return

    const running = spawn(...withoutInheritedDescriptors(program, args), {
      ...size,
      cwd,
      env,
      name: 'xterm-256color',
    })
    pty.process = running
    running.onData((data) => {
      if (!ptys.has(id)) return
      page.emit('pty.output', { pty: id, data })
      pty.unparsed += data.length
      if (pty.unparsed > PAUSE_ABOVE) running.pause()
    })
    running.onExit(({ exitCode, signal }) => {
      const status = signal ? 128 + signal : exitCode
      if (ptys.delete(id)) page.emit('pty.exited', { pty: id, status })
    })
  })
  page.on('pty.acknowledge', ({ pty: id, length }) => {
    const pty = ptys.get(id)
    if (!pty) return
    pty.unparsed -= length
    if (pty.unparsed < RESUME_BELOW) pty.process?.resume()
  })
  page.on('pty.write', ({ pty, data }) => ptys.get(pty)?.process?.write(Buffer.from(data)))
  page.on('pty.resize', ({ pty, size }) => ptys.get(pty)?.process?.resize(size.cols, size.rows))
  page.on('pty.close', ({ pty }) => close(pty))
  page.onUnload(() => {
    for (const id of [...ptys.keys()]) close(id)
  })
}

/** Loaded late, so that a native module that did not build costs only these two views. */
async function loadNodePty(): Promise<typeof import('node-pty')> {
  if (process.platform === 'darwin') {
    // node-pty publishes its helper without the executable bit, and an install by npm leaves it so.
    const helper = `node_modules/node-pty/prebuilds/darwin-${process.arch}/spawn-helper`
    await chmod(join(app.getAppPath(), helper), 0o755).catch(() => {})
  }
  return import('node-pty').catch((error) => {
    const [cause] = messageOf(error).split('\n')
    throw new Refusal('failed', `node-pty did not load (${cause}). Run "npm rebuild node-pty".`)
  })
}
