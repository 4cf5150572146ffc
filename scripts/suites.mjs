import { delimiter } from 'node:path'
import { ensureAgents } from './setup/agents.mjs'
import { nodeForHosts } from './setup/pinned-node.mjs'
import { tmuxesUnderTest } from './setup/pinned-tmux.mjs'
import { prepare } from './setup/prepare.mjs'
import { run, tool } from './setup/programs.mjs'
import { announce } from './setup/task.mjs'

/** @typedef {import('./setup/electron.mjs').Electron} Electron */
/** @typedef {{ electron: Electron, env: NodeJS.ProcessEnv }} Rig */

/** Each has a tsconfig that says which globals its code may use. */
const TYPED_FOLDERS = ['shared', 'adapters', 'electron', 'renderer', 'e2e', 'scripts']

/**
 * Installs the real programs that tests drive, and names them in the environment.
 * @returns {Promise<Rig>}
 */
export async function prepareRig() {
  const electron = await prepare({ testing: true })
  await ensureAgents(announce)
  const env = {
    ...process.env,
    ELECTRON_OVERRIDE_DIST_PATH: electron.folder,
    MUSTER_TEST_TMUXES: (await tmuxesUnderTest()).join(delimiter),
    MUSTER_TEST_HOST_NODE: await nodeForHosts(),
  }
  return { electron, env }
}

/** @returns {Promise<number[]>} The status of each check. */
export async function lint() {
  const statuses = [await run(process.execPath, [tool('biome'), 'check', '--error-on-warnings'])]
  for (const folder of TYPED_FOLDERS) {
    statuses.push(await run(process.execPath, [tool('tsc'), '--project', folder]))
  }
  return statuses
}

/**
 * Runs on Electron as Node, which is what the engine runs on: Node 20 has no `node:sqlite`.
 * @param {Rig} rig
 * @param {string[]} args
 * @returns {Promise<number>}
 */
export function unitTests({ electron, env }, args) {
  return run(electron.binary, [tool('vitest'), 'run', ...args], {
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
  })
}

/**
 * @param {Rig} rig
 * @param {string[]} args
 * @returns {Promise<number>}
 */
export function endToEndTests({ env }, args) {
  return run(process.execPath, [tool('playwright'), 'test', ...args], { env })
}
