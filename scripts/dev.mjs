import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { appArguments, appEnvironment } from './setup/app-launch.mjs'
import { ensureBundles, forgetBuild } from './setup/bundles.mjs'
import { requireDisplay } from './setup/display.mjs'
import { prepare } from './setup/prepare.mjs'
import { ENDING_SIGNALS, statusOf } from './setup/programs.mjs'
import { ROOT } from './setup/project.mjs'
import { announce, task } from './setup/task.mjs'

/** The bundles that a running window has loaded. The others are read each time they are used. */
const LOADED_BY_WINDOW = ['boot', 'main', 'history', 'desk', 'store', 'preload']

const config = { configFile: join(ROOT, 'vite.config.ts'), logLevel: /** @type {const} */ ('warn') }

/**
 * Keeps every bundle but the pages' up to date.
 * @param {typeof import('vite')} vite
 * @param {(name: string) => void} rebuilt Not called for a build that fails.
 * @returns {Promise<{ close(): Promise<void> }[]>} Once each has been built.
 */
async function watchBundles(vite, rebuilt) {
  const builder = await vite.createBuilder({ ...config, build: { watch: {} } })
  const watchers = []
  for (const environment of Object.values(builder.environments)) {
    if (environment.config.consumer === 'client') continue
    const watcher = await builder.build(environment)
    if (!('on' in watcher)) throw new Error(`Vite does not watch ${environment.name}.`)
    await new Promise((built) => {
      watcher.on('event', ({ code }) => {
        if (code === 'BUNDLE_END') rebuilt(environment.name)
        if (code === 'END') built(null)
      })
    })
    watchers.push(watcher)
  }
  return watchers
}

await task(async () => {
  const electron = await prepare()
  await ensureBundles()
  requireDisplay('npm run dev')
  forgetBuild()
  const env = appEnvironment(electron)
  // Unfinished code must not migrate the database of the fleet that is in daily use.
  env.MUSTER_HOME ||= join(homedir(), '.muster-dev')

  /** @type {import('node:child_process').ChildProcess | undefined} */
  let app
  let restarting = false
  // Vite's builder would set this to "production", which turns hot reload off.
  process.env.NODE_ENV = 'development'
  const vite = await import('vite')
  const watchers = await watchBundles(vite, (name) => {
    if (!app || restarting || !LOADED_BY_WINDOW.includes(name)) return
    announce('Restarting the window')
    restarting = true
    // Killed, not asked to quit: quitting would hand the fleet over or put it to sleep.
    app.kill('SIGKILL')
  })
  const server = await vite.createServer({ ...config, server: { host: '127.0.0.1' } })
  await server.listen()
  env.MUSTER_DEV_URL = server.resolvedUrls?.local[0]
  announce(`Serving the page at ${env.MUSTER_DEV_URL}, with the fleet in ${env.MUSTER_HOME}`)

  for (const signal of ENDING_SIGNALS) process.on(signal, () => app?.kill(signal))
  try {
    for (;;) {
      const args = [...appArguments(), ...process.argv.slice(2)]
      app = spawn(electron.binary, args, { env, stdio: 'inherit' })
      const status = await statusOf(app)
      if (!restarting) return status
      restarting = false
    }
  } finally {
    await Promise.all([server, ...watchers].map((service) => service.close()))
  }
})
