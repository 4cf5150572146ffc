import { spawn } from 'node:child_process'
import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { connect } from 'node:net'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { PtyKind } from '#shared/desktop'
import { Client } from '#shared/protocol/client'
import { isRefusal, messageOf } from '#shared/refusal'
import { shellLine, shellWord } from '#shared/shell'
import { runInForeground } from './cli/child'
import { buildId, VERSION } from './engine/build'
import { writeWhole } from './engine/files/replace'
import { resolveHome } from './engine/home'
import { HOST_SILENCE_MS, MARK, type Ready } from './engine/hosts/greeting'
import { callerHeaders, connectToEngine } from './engine/server/socket-link'

// A host's end of an ssh connection: it ties its standard streams to the engine's socket.

const START = { tries: 300, everyMs: 100 }
/** An engine or a router may still run on an earlier one. */
const BUILDS_KEPT = 3
const LINK_WATCHED_MS = 250

const home = resolveHome(process.env)
const here = import.meta.dirname
const cli = join(home.root, 'bin', 'muster')
const log = join(home.root, 'serve.log')

function startEngine(): void {
  const output = openSync(log, 'w', 0o600)
  const args = ['--disable-warning=ExperimentalWarning', join(here, 'serve.js'), '--background']
  // Those of this connection would be stale for every peer.
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(SSH_|NODE_NO_WARNINGS$)/.test(name),
  )
  const env = Object.fromEntries(kept)
  spawn(process.execPath, args, {
    cwd: home.root,
    env,
    detached: true,
    stdio: ['ignore', output, output],
  }).unref()
  closeSync(output)
}

/** An engine that an earlier console left gives way to this build. A service or a window does not. */
async function hasEngine(): Promise<boolean> {
  try {
    const engine = new Client(await connectToEngine(home))
    const { host, build, version } = await engine.call('engine.info', {})
    const isNewer = version.localeCompare(VERSION, 'en', { numeric: true }) > 0
    const stays = host !== 'background' || build === buildId() || isNewer
    if (stays) engine.close()
    else await engine.call('engine.shutdown', {})
    await engine.closed
    return stays
  } catch (error) {
    if (isRefusal(error, 'no-engine')) return false
    throw error
  }
}

/** Makes this the build that `muster` and the service run there. */
function settleIn(): void {
  const engines = dirname(here)
  const link = join(engines, `.current-${process.pid}`)
  symlinkSync(basename(here), link)
  renameSync(link, join(engines, 'current'))
  mkdirSync(dirname(cli), { recursive: true })
  const command = shellLine([process.execPath, '--', join(engines, 'current', 'cli.js')])
  writeWhole(
    cli,
    `#!/bin/sh\nMUSTER_HOME=\${MUSTER_HOME:-${shellWord(home.root)}} exec ${command} "$@"\n`,
    0o755,
  )
  const others = readdirSync(engines)
    .filter((name) => /^\d/.test(name) && name !== basename(here))
    .map((name) => join(engines, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
  for (const old of others.slice(BUILDS_KEPT - 1)) rmSync(old, { recursive: true, force: true })
}

async function carry(): Promise<void> {
  home.prepare()
  settleIn()
  for (let tries = 0; !(await hasEngine()); tries++) {
    if (tries === 0) startEngine()
    if (tries === START.tries) throw new Error(`Its engine did not start. The reason is in ${log}.`)
    await sleep(START.everyMs)
  }
  const terminal = shellLine([
    process.execPath,
    join(here, 'gateway.js'),
    'terminal',
    `${process.pid}`,
  ])
  const ready: Ready = { type: 'ready', headers: await callerHeaders(home), terminal, cli }
  const socket = connect(home.engineSocket)
  const leave = (): never => process.exit(0)
  console.log(`\n${MARK}${JSON.stringify(ready)}`)

  let heardAt = Number.POSITIVE_INFINITY
  const leaveIfSilent = (): unknown => performance.now() - heardAt > HOST_SILENCE_MS && leave()
  setInterval(leaveIfSilent, LINK_WATCHED_MS)
  // Before the pipe, so that what comes after a silence is not passed on.
  process.stdin.on('data', () => {
    leaveIfSilent()
    heardAt = performance.now()
  })
  process.stdin
    .on('end', leave)
    .pipe(socket)
    .on('error', leave)
    .on('close', leave)
    .pipe(process.stdout)
}

/** A terminal has an ssh of its own. It ends with the link, so that keys which were stuck never arrive. */
function endWith(link: number): void {
  setInterval(() => {
    try {
      process.kill(link, 0)
    } catch {
      process.stdout.write(
        '\r\nThe link to the console was lost. Keys typed since are dropped.\r\n',
      )
      process.exit(1)
    }
  }, LINK_WATCHED_MS).unref()
}

/** A shell's environment stays on this machine, and out of every command line. */
async function openTerminal(peer: string, kind: unknown): Promise<void> {
  const engine = new Client(await connectToEngine(home))
  const { argv, cwd, env } = await engine
    .call('pane.terminal', { peer, kind: PtyKind.parse(kind) })
    .finally(() => engine.close())
  process.chdir(cwd)
  await runInForeground(argv, env)
}

const [, , verb, link, peer = '', kind] = process.argv
if (verb === 'terminal') endWith(Number(link))
const work = verb === 'terminal' ? openTerminal(peer, kind) : carry()
work.catch((error: unknown) => {
  console.error(messageOf(error))
  process.exit(1)
})
