/**
 * The demo's supervisor. It prints a line for each step and then `ready`; on failure it prints one
 * line to stderr and exits 1. Its arguments go to Electron.
 */
import { once } from 'node:events'
import { isRefusal, messageOf } from '#shared/refusal'
import { ensureAgents } from '../../scripts/setup/agents.mjs'
import { type Electron, installedElectron } from '../../scripts/setup/electron.mjs'
import { ENDING_SIGNALS } from '../../scripts/setup/programs.mjs'
import { Interruption } from '../../scripts/setup/task.mjs'
import { ScriptedModel } from '../model/server'
import type { Scratch } from '../world/scratch'
import { demoAuthor } from './author'
import { joinEngine, musterCast } from './fleet'
import { abandonedDemos, createDemoScratch } from './leftovers'
import { setStage, worktree } from './stage'
import { runWindow } from './window'

const say = (line: string): void => void process.stdout.write(`${line}\n`)

/** Returns when the window has closed. */
async function perform(electron: Electron, scratch: Scratch, signal: AbortSignal): Promise<void> {
  const folderOf = (branch: string): string => worktree(scratch, branch)
  say('Starting the scripted model')
  const model = await ScriptedModel.start(demoAuthor(folderOf))
  signal.throwIfAborted()
  signal.addEventListener('abort', () => void model.close())

  say(`Making a throwaway home and repository in ${scratch.root}`)
  const env = setStage(scratch, electron.folder, model.url)

  say('Opening the window')
  const closed = runWindow(electron, scratch, env, process.argv.slice(2))
  const populate = async (): Promise<void> => {
    const client = await joinEngine(env, signal)
    say('Starting the agents')
    try {
      await musterCast(client, folderOf)
      say('ready')
    } catch (error) {
      // The engine goes with its window, and how that ended says whether anything is wrong.
      if (!isRefusal(error, 'no-engine')) throw error
    } finally {
      client.close()
    }
  }
  await Promise.race([closed, populate().then(() => closed)])
}

async function main(): Promise<void> {
  const electron = installedElectron()
  await ensureAgents(say)
  for (const leftover of abandonedDemos()) {
    say(`Removing what an earlier demo left in ${leftover.root}`)
    await leftover.destroy()
  }

  const over = new AbortController()
  for (const signal of ENDING_SIGNALS) process.on(signal, () => over.abort())
  const scratch = createDemoScratch()
  try {
    await Promise.race([once(over.signal, 'abort'), perform(electron, scratch, over.signal)])
  } finally {
    over.abort()
    say('Ending the agents and removing the throwaway home')
    await scratch.destroy()
  }
}

// The window that started the demo may quit first and take these pipes with it.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

main().catch((error) => {
  if (error instanceof Interruption) return
  process.stderr.write(`${messageOf(error).replace(/\s*\n\s*/g, ' ')}\n`)
  process.exitCode = 1
})
