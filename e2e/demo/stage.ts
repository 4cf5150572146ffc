import { join } from 'node:path'
import { pinnedAgents } from '../../scripts/setup/agents.mjs'
import { findProgram } from '../../scripts/setup/programs.mjs'
import { trustFolder } from '../world/claude-config'
import { displayVariables, type Environment, furnish } from '../world/environment'
import { createRepository, git, writeFiles } from '../world/repository'
import type { Scratch } from '../world/scratch'
import { AGENTS, PROGRAMS } from './cast'
import { SHOP, TEAM_PROMPT } from './shop'

const NEEDED_PROGRAMS = ['tmux', 'git', 'curl', 'bash', 'node']

export function worktree(scratch: Scratch, branch: string): string {
  return join(scratch.home, branch === 'main' ? 'shop' : `shop-${branch}`)
}

/** Makes the home and the repository, and gives the environment of the demo's window. */
export function setStage(scratch: Scratch, electron: string, modelUrl: string): Environment {
  const onPath = Object.fromEntries(NEEDED_PROGRAMS.map((name) => [name, findProgram(name)]))
  const missing = NEEDED_PROGRAMS.filter((name) => !onPath[name])
  if (missing.length > 0) {
    throw new Error(
      `The demo needs ${missing.join(', ')} on PATH. Install what is missing, and try again.`,
    )
  }
  const env = furnish(scratch, { electron, agents: pinnedAgents(), onPath }, modelUrl)

  writeFiles(join(scratch.home, '.iapeer'), TEAM_PROMPT)
  const main = worktree(scratch, 'main')
  createRepository(main, SHOP, env)
  for (const branch of new Set([...AGENTS, ...PROGRAMS].map((member) => member.branch))) {
    const folder = worktree(scratch, branch)
    if (folder !== main) git(main, ['worktree', 'add', '-b', branch, folder], env)
    trustFolder(scratch.home, folder)
  }
  return { ...env, ...displayVariables(), MUSTER_DEMO: '1' }
}
