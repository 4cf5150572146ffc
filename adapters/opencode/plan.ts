import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdir, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { LaunchContext, Program } from '../contract'
import { HOST, USERNAME } from './channel'
import { inlineConfig } from './inline-config'
import { LaunchFiles } from './launch-files'
import gatingSource from './plugin/gating.ts?raw'
import mailToolsSource from './plugin/mail-tools.ts?raw'
import mainSource from './plugin/main.ts?raw'

/** Writes the launch's plugin and secrets, and gives OpenCode's command line. */
export async function planLaunch(launch: LaunchContext): Promise<Program> {
  const { config, conversation, dir } = launch
  const files = new LaunchFiles(dir)
  const [port, plugin] = await Promise.all([freePort(), writePlugin(dir), mkdir(files.notesDir)])
  const password = randomBytes(32).toString('base64url')
  const gated = config.approval === 'gated'
  files.launch.write({ port, password, gated, cwd: config.cwd, model: config.model })
  if (conversation) files.whereabouts.write({ session: conversation.id, prompted: false })
  const notes = { listener: files.listener.path, whereabouts: files.whereabouts.path }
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
      OPENCODE_CONFIG_CONTENT: inlineConfig(
        launch.env.OPENCODE_CONFIG_CONTENT,
        plugin,
        { gated, port, mailServer: launch.mailServer.name, notes },
        { file: launch.prompt.file, mode: config.promptMode },
        launch.mailServer.argv,
      ),
    },
  }
}

async function writePlugin(dir: string): Promise<string> {
  const folder = join(dir, 'plugin')
  await mkdir(folder)
  await writeFile(join(folder, 'gating.ts'), gatingSource)
  await writeFile(join(folder, 'mail-tools.ts'), mailToolsSource)
  await writeFile(join(folder, 'main.ts'), mainSource)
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
