import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdir, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { LaunchContext, LaunchFacts, Program } from '../contract'
import { HOST, USERNAME } from './channel'
import { inlineConfig } from './inline-config'
import { LaunchFiles, type PluginOptions } from './launch-files'
import attachmentRules from './plugin/attachments.ts?raw'
import denying from './plugin/denying.ts?raw'
import forwardClock from './plugin/forward-clock.ts?raw'
import gating from './plugin/gating.ts?raw'
import mailTools from './plugin/mail-tools.ts?raw'
import main from './plugin/main.ts?raw'
import signals from './plugin/signals.ts?raw'
import tickets from './plugin/tickets.ts?raw'
import { agentsOf, deniedTo, writeAgents } from './setup'
import { latestTimeIn, storePlace } from './store'

const PLUGIN_SOURCES = {
  main,
  gating,
  denying,
  'forward-clock': forwardClock,
  'mail-tools': mailTools,
  attachments: attachmentRules,
  tickets,
  signals,
}

/** What each launch makes anew. */
interface Made {
  port: string
  password: string
  mark: string
}

const SHELL_MARK = 'MUSTER_OPENCODE_SHELL'
const TUI_FILE = 'tui.json'

const pluginFile = (dir: string, name: string): string => join(dir, 'plugin', `${name}.ts`)
const pluginUrl = (dir: string, name: string): string => pathToFileURL(pluginFile(dir, name)).href

/** Writes the launch's plugin and secrets, and gives OpenCode's command line. */
export async function planLaunch(launch: LaunchContext): Promise<Program> {
  const { config, conversation, dir } = launch
  const files = new LaunchFiles(dir)
  const [port] = await Promise.all([
    freePort(),
    writePlugin(dir),
    writeAgents(launch),
    writeFile(join(dir, TUI_FILE), JSON.stringify({ plugin: [pluginUrl(dir, 'signals')] })),
    mkdir(files.notesDir),
    mkdir(files.ticketsDir),
  ])
  const password = randomBytes(32).toString('base64url')
  const mark = randomBytes(8).toString('hex')
  files.launch.write({
    port,
    password,
    gated: config.approval === 'gated',
    cwd: config.cwd,
    model: config.model,
    store: storePlace(launch.env),
    shellMark: [SHELL_MARK, mark],
  })
  if (conversation) files.whereabouts.write({ session: conversation.id, prompted: false })
  return program(launch, { port: String(port), password, mark })
}

export function previewLaunch(launch: LaunchFacts): Program {
  return program(launch, { port: '<port>', password: '<password>', mark: '<mark>' })
}

function program(launch: LaunchFacts, { port, password, mark }: Made): Program {
  const { config, conversation, dir, mailServer, attachments } = launch
  const files = new LaunchFiles(dir)
  const gated = config.approval === 'gated'
  const options: PluginOptions = {
    gated,
    denied: deniedTo(config),
    port,
    shellMark: [SHELL_MARK, mark],
    attachments,
    notBefore: conversation ? latestTimeIn(storePlace(launch.env), conversation.id) : 0,
    mailServer: mailServer.name,
    tickets: files.ticketsDir,
    notes: { listener: files.listener.path, whereabouts: files.whereabouts.path },
  }
  const prompt = { file: launch.prompt.file, mode: config.promptMode }
  return {
    argv: [
      launch.executable,
      ...['--hostname', HOST, '--port', port],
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
      OPENCODE_TUI_CONFIG: launch.env.OPENCODE_TUI_CONFIG || join(dir, TUI_FILE),
      OPENCODE_CONFIG_CONTENT: inlineConfig(
        launch.env.OPENCODE_CONFIG_CONTENT,
        pluginUrl(dir, 'main'),
        options,
        prompt,
        mailServer.argv,
        agentsOf(launch),
      ),
    },
  }
}

async function writePlugin(dir: string): Promise<void> {
  await mkdir(join(dir, 'plugin'))
  for (const [name, source] of Object.entries(PLUGIN_SOURCES))
    await writeFile(pluginFile(dir, name), source)
}

/** Left to choose, OpenCode takes 4096, where its other clients expect a server of their own. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST)
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
