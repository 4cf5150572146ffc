import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdir, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { LaunchContext, Program } from '../contract'
import { HOST, USERNAME } from './channel'
import { inlineConfig } from './inline-config'
import { type Launch, LaunchFiles, type PluginOptions } from './launch-files'
import attachmentRules from './plugin/attachments.ts?raw'
import forwardClock from './plugin/forward-clock.ts?raw'
import gating from './plugin/gating.ts?raw'
import mailTools from './plugin/mail-tools.ts?raw'
import main from './plugin/main.ts?raw'
import signals from './plugin/signals.ts?raw'
import tickets from './plugin/tickets.ts?raw'
import { latestTimeIn, storePlace } from './store'

const PLUGIN_SOURCES = {
  main,
  gating,
  'forward-clock': forwardClock,
  'mail-tools': mailTools,
  attachments: attachmentRules,
  tickets,
  signals,
}

/** Writes the launch's plugin and secrets, and gives OpenCode's command line. */
export async function planLaunch(launch: LaunchContext): Promise<Program> {
  const { config, conversation, dir, mailServer, attachments } = launch
  const files = new LaunchFiles(dir)
  const [port, plugin] = await Promise.all([
    freePort(),
    writePlugin(dir),
    mkdir(files.notesDir),
    mkdir(files.ticketsDir),
  ])
  const tuiConfig = join(dir, 'tui.json')
  await writeFile(tuiConfig, JSON.stringify({ plugin: [new URL('signals.ts', plugin).href] }))
  const password = randomBytes(32).toString('base64url')
  const gated = config.approval === 'gated'
  const shellMark: Launch['shellMark'] = ['MUSTER_OPENCODE_SHELL', randomBytes(8).toString('hex')]
  const store = storePlace(launch.env)
  files.launch.write({
    port,
    password,
    gated,
    cwd: config.cwd,
    model: config.model,
    store,
    shellMark,
  })
  if (conversation) files.whereabouts.write({ session: conversation.id, prompted: false })
  const options: PluginOptions = {
    gated,
    port,
    shellMark,
    attachments,
    notBefore: conversation ? latestTimeIn(store, conversation.id) : 0,
    mailServer: mailServer.name,
    tickets: files.ticketsDir,
    notes: { listener: files.listener.path, whereabouts: files.whereabouts.path },
  }
  const prompt = { file: launch.prompt.file, mode: config.promptMode }
  return {
    argv: [
      launch.executable,
      ...['--hostname', HOST, '--port', String(port)],
      ...(conversation ? ['--session', conversation.id] : []),
      ...(config.model ? ['--model', config.model] : []),
      ...(gated ? [] : ['--auto']),
      ...config.args,
    ],
    env: {
      OPENCODE_SERVER_USERNAME: USERNAME,
      OPENCODE_SERVER_PASSWORD: password,
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      // Pure mode would leave our plugin out.
      OPENCODE_PURE: '0',
      // It adds to the user's files, but there can be only one, and theirs goes first.
      OPENCODE_TUI_CONFIG: launch.env.OPENCODE_TUI_CONFIG || tuiConfig,
      OPENCODE_CONFIG_CONTENT: inlineConfig(
        launch.env.OPENCODE_CONFIG_CONTENT,
        plugin,
        options,
        prompt,
        mailServer.argv,
      ),
    },
  }
}

async function writePlugin(dir: string): Promise<string> {
  const folder = join(dir, 'plugin')
  await mkdir(folder)
  for (const [name, source] of Object.entries(PLUGIN_SOURCES)) {
    await writeFile(join(folder, `${name}.ts`), source)
  }
  return pathToFileURL(join(folder, 'main.ts')).href
}

/** Left to choose, OpenCode takes 4096, where its other clients expect a server of their own. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST)
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
