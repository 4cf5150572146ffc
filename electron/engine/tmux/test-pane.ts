import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { PaneSize } from '#shared/pane'
import { newId } from '../ids'
import { PEER_MARK } from '../processes/table'
import { ProcessTree } from '../processes/tree'
import { TmuxPane } from './pane'
import { TmuxServer } from './server'
import { spawnPane } from './spawn'

const binaries = process.env.MUSTER_TEST_TMUXES?.split(delimiter)
if (!binaries)
  throw new Error('MUSTER_TEST_TMUXES is not set. Run the tests with "npm run test:unit".')

/** Every tmux that the bridge is tested on. */
export const TMUXES = binaries.map((binary) => ({
  binary,
  version: execFileSync(binary, ['-V'], { encoding: 'utf8' }).trim(),
}))

/** How many times more a big scenario does under `npm run test:long`. */
export const SCALE = process.env.MUSTER_TEST_LONG ? 10 : 1

interface TestServer {
  server: TmuxServer
  dir: string
  serverPid: number
}

/** A real server, in a folder of its own. All of it ends with the test. */
export async function testServer(binary: string): Promise<TestServer> {
  const dir = mkdtempSync(join(tmpdir(), 'muster-tmux-'))
  const peer = newId('p')
  const server = new TmuxServer(binary, join(dir, 'sock'))
  onTestFinished(async () => {
    await new ProcessTree(peer).end()
    rmSync(dir, { recursive: true, force: true })
  })
  return { server, dir, serverPid: await server.start({ [PEER_MARK]: peer }) }
}

/** A shell script in a pane of such a server. */
export async function testPane(
  binary: string,
  script: string,
  size: PaneSize = { cols: 80, rows: 24 },
): Promise<TestServer & { pane: TmuxPane }> {
  const { server, dir, serverPid } = await testServer(binary)
  await spawnPane(server, { argv: ['/bin/sh', '-c', `cd "$0"; ${script}`, dir], size, dir })
  const pane = await TmuxPane.open(server, dir)
  onTestFinished(() => pane.close())
  return { pane, server, dir, serverPid }
}
