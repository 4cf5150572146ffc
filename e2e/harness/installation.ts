import { copyFileSync, linkSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, delimiter, dirname, join, relative } from 'node:path'
import { pinnedAgents } from '../../scripts/setup/agents.mjs'
import { electronIn } from '../../scripts/setup/electron.mjs'
import { findProgram } from '../../scripts/setup/programs.mjs'
import { ROOT } from '../../scripts/setup/project.mjs'
import type { Programs } from '../world/environment'

/** The built product and the programs that it runs on. */
export interface Installation extends Programs {
  /** Holds `package.json` and `dist/`. */
  app: string
  node: string
}

function fromSetUp(name: string): string {
  const value = process.env[name]
  if (!value) throw new Error(`${name} is not set. Run the tests with "npm run test:e2e".`)
  return value
}

export function checkout(): Installation {
  const found = ['tmux', 'git', 'curl', 'bash'].map((name) => [name, findProgram(name)])
  return {
    app: ROOT,
    node: process.execPath,
    electron: fromSetUp('ELECTRON_OVERRIDE_DIST_PATH'),
    agents: pinnedAgents(),
    onPath: { ...Object.fromEntries(found), node: process.execPath },
  }
}

/** A machine with a recent Node and no Electron. */
export function hostInstallation(): Installation {
  const [own, node] = [checkout(), fromSetUp('MUSTER_TEST_HOST_NODE')]
  return { ...own, node, electron: '', onPath: { ...own.onPath, node } }
}

/** The program and arguments that open the built app. */
export function appCommand({ electron, app } = checkout()): { program: string; args: string[] } {
  // Chromium's own sandbox refuses to run as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return { program: electronIn(electron).binary, args: [...flags, app] }
}

function mirror(source: string, target: string): string {
  mkdirSync(dirname(target), { recursive: true })
  if (statSync(source).isDirectory()) {
    for (const name of readdirSync(source)) mirror(join(source, name), join(target, name))
    return target
  }
  try {
    linkSync(realpathSync(source), target)
  } catch {
    // Hard links do not cross file systems.
    copyFileSync(source, target)
  }
  return target
}

/** An agent may keep programs of its own beside its binary. */
function copyAgent(binary: string, folder: string): string {
  const top = basename(dirname(binary)) === 'bin' ? dirname(dirname(binary)) : dirname(binary)
  return join(mirror(top, folder), relative(top, binary))
}

/** A copy that any user can run: root's checkout, and its Node, may lie in a private home. */
export function publicCopy(folder: string): Installation {
  const source = checkout()
  const copy = (path: string, parent = folder): string => mirror(path, join(parent, basename(path)))
  const app = join(folder, 'app')
  for (const part of ['package.json', 'dist']) copy(join(source.app, part), app)
  const node = copy(source.node)
  // The pinned tmux loads libraries from the checkout, so this one is the system's.
  const tmux = fromSetUp('MUSTER_TEST_TMUXES').split(delimiter)[0] ?? null
  return {
    app,
    node,
    electron: mirror(source.electron, join(folder, 'electron')),
    agents: Object.fromEntries(
      Object.entries(source.agents).map(([runtime, path]) => [
        runtime,
        copyAgent(path, join(folder, runtime)),
      ]),
    ),
    onPath: { ...source.onPath, node, tmux },
  }
}
