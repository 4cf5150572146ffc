import { z } from 'zod'
import { messageOf, Refusal } from '#shared/refusal'
import type { Adapter, LaunchContext, LaunchFacts, Program } from '../contract'
import { endAppServer, endable, startAppServer } from './app-server'
import { lostBase } from './base-instructions'
import type { Channel } from './channel'
import { type Served, writeNotes } from './launch-notes'
import { approvalOf, commonFlags, SWEEP_PROFILE } from './overrides'
import { latestTurns, OpenedThread } from './protocol'
import { codexHome } from './rollout-files'
import { cannotFind, NO_LOGIN } from './screens'
import { agentFlags, hookObstacle, writeSetup } from './setup'

const Account = z.object({ account: z.unknown().optional(), requiresOpenaiAuth: z.boolean() })

/** A cause that would stop Codex just the same without its app-server. */
class Hopeless extends Refusal {}

function tui({ config, executable }: LaunchFacts, args: string[]): Program {
  const display = config.display === 'inline' ? ['--no-alt-screen'] : []
  // An attached TUI asks about trust only when it is told the folder.
  const argv = [executable, ...args, '--cd', config.cwd, ...display, ...commonFlags(config)]
  return { argv, env: {} }
}

function attachedTui(launch: LaunchFacts, thread: string): Program {
  return tui(launch, ['resume', thread, '--remote', `unix://${launch.serviceSocket}`])
}

function appServerCommand(launch: LaunchFacts): string[] {
  const { config, executable, serviceSocket } = launch
  const listen = ['--listen', `unix://${serviceSocket}`]
  return [executable, 'app-server', ...listen, ...agentFlags(launch), ...commonFlags(config)]
}

export const previewLaunch: Adapter['preview'] = (launch) => ({
  ...attachedTui(launch, launch.conversation?.id ?? '<session>'),
  services: { 'app-server': appServerCommand(launch) },
})

/** Opens the conversation on an app-server, and gives the command line of a TUI for it. */
export async function planLaunch(launch: LaunchContext): Promise<Program> {
  const { conversation, dir } = launch
  await writeSetup(launch)
  try {
    const notes = await serve(launch)
    writeNotes(dir, notes)
    return endable(dir, attachedTui(launch, notes.thread))
  } catch (error) {
    if (error instanceof Hopeless) throw error
    endAppServer(dir)
    writeNotes(dir, { type: 'pane-only', cause: messageOf(error) })
    const resume = conversation?.used ? ['resume', conversation.id] : []
    // Without the flag, Codex starts a daemon that all peers share and that outlives them.
    return tui(launch, [...resume, '--no-daemon', ...agentFlags(launch)])
  }
}

async function serve(launch: LaunchContext): Promise<Served> {
  const { name, cwd } = launch.config
  const channel = await startAppServer(launch, appServerCommand(launch))
  try {
    // With a file that it cannot parse, the server runs on defaults and would seem logged out.
    await channel.call('config/read', {})
    const { account, requiresOpenaiAuth } = await channel.read('account/read', {}, Account)
    if (requiresOpenaiAuth && !account) throw new Hopeless('failed', NO_LOGIN)
    const obstacle = await hookObstacle(channel, launch)
    if (obstacle) throw new Hopeless('failed', obstacle)
    const { thread, permissions, turns } =
      (await resume(channel, launch)) ?? (await channel.read('thread/start', {}, OpenedThread))
    // Until it has a name or a turn, no other client can join a thread.
    if (!thread.name) await channel.call('thread/name/set', { threadId: thread.id, name })
    return {
      type: 'served',
      socket: launch.serviceSocket,
      name,
      cwd,
      permissions,
      profile: launch.config.tier === 'sweep' ? SWEEP_PROFILE : undefined,
      home: codexHome(launch.env),
      timeZone: launch.env.TZ ?? null,
      thread: thread.id,
      earlierThreads: [],
      reportedTurn: turns.at(-1)?.id ?? null,
      setback: null,
    }
  } finally {
    channel.close()
  }
}

/** Null where there is nothing to resume, and nothing is lost by that. */
async function resume(
  channel: Channel,
  { config, conversation }: LaunchContext,
): Promise<OpenedThread | null> {
  if (!conversation) return null
  // A thread remembers its settings, and the peer's may have changed since.
  const settings = {
    ...approvalOf(config),
    cwd: config.cwd,
    runtimeWorkspaceRoots: [config.cwd, ...config.writableRoots],
    model: config.model,
    config: config.effort && { model_reasoning_effort: config.effort },
    baseInstructions:
      config.promptMode !== 'replace'
        ? await lostBase(channel, conversation.id, config.model)
        : null,
  }
  try {
    const params = { threadId: conversation.id, ...settings, ...latestTurns(1) }
    return await channel.read('thread/resume', params, OpenedThread)
  } catch (error) {
    if (!messageOf(error).includes('no rollout found')) throw error
    if (conversation.used) throw new Hopeless('failed', cannotFind(conversation.id))
    return null
  }
}
