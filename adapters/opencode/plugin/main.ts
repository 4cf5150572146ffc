// This folder is copied into each launch and runs inside OpenCode, where only Node's own modules
// can be imported. OpenCode calls every export of this file as a plugin.
import { renameSync, writeFileSync } from 'node:fs'
import type { Listener, PluginOptions, Whereabouts } from '../launch-files'
import { allowAttachments } from './attachments'
import { deny, isDenied } from './denying'
import { forwardClock } from './forward-clock'
import { type AgentRules, areGated, askable, type Config, gate } from './gating'
import { allowMail } from './mail-tools'
import { mailOf, REVOKED, Tickets } from './tickets'

const UNGATED =
  'No tool can run: OpenCode reloaded its config without the approval rules. Ask the owner to restart this peer.'

interface SessionInfo {
  id: string
  parentID?: string
}

interface Host {
  serverUrl: URL
  worktree: string
  client: {
    app: { agents(): Promise<{ data?: AgentRules[] }> }
    session: { get(request: { path: { id: string } }): Promise<{ data?: SessionInfo }> }
  }
}

/** A note that could not be written is tried again this often. */
const NOTE_RETRY_MS = 1000

interface Hooks {
  config(config: Config): Promise<void>
  event(input: { event: { type: string; properties: { info?: SessionInfo } } }): Promise<void>
  'chat.message'(input: { sessionID: string; messageID?: string }): Promise<void>
  'shell.env'(input: unknown, output: { env: Record<string, string> }): Promise<void>
  'tool.execute.before'(
    input: { tool: string },
    output: { args: { command?: unknown } },
  ): Promise<void>
}

/** OpenCode calls the plugin again each time that it reloads its config. */
let keepsClock = false

export async function muster(host: Host, options: PluginOptions): Promise<Hooks> {
  if (!keepsClock) Date.now = forwardClock(Date.now, () => performance.now(), options.notBefore)
  keepsClock = true
  const { gated, denied, port, mailServer, attachments, tickets, shellMark, notes } = options
  const retries = new Map<string, NodeJS.Timeout>()
  const note = (path: string, content: Listener | Whereabouts): void => {
    // An OpenCode that the agent starts inherits this plugin, and is not the peer.
    if (host.serverUrl.port !== port) return
    const draft = `${path}.draft`
    clearTimeout(retries.get(path))
    try {
      writeFileSync(draft, JSON.stringify(content))
      renameSync(draft, path)
    } catch {
      // An error from a hook would cost the agent its prompt, as when the disk is full.
      retries.set(path, setTimeout(() => note(path, content), NOTE_RETRY_MS).unref())
    }
  }
  const follow = (session: SessionInfo | undefined, prompted: boolean): void => {
    if (session && !session.parentID) note(notes.whereabouts, { session: session.id, prompted })
  }
  // OpenCode drops this plugin together with its agents, so one good look lasts.
  let verified = false
  return {
    async config(config) {
      if (gated) gate(config)
      deny(config, denied)
      allowMail(config, mailServer)
      allowAttachments(config, attachments, host.worktree)
      note(notes.listener, { pid: process.pid })
    },
    async event({ event }) {
      if (event.type === 'session.created') follow(event.properties.info, false)
    },
    async 'chat.message'({ sessionID, messageID = '' }) {
      const { data } = await host.client.session.get({ path: { id: sessionID } })
      if (mailOf(messageID) && !new Tickets(tickets).take(messageID)) throw new Error(REVOKED)
      follow(data, true)
    },
    async 'shell.env'(_input, { env }) {
      env.OPENCODE_SERVER_PASSWORD = ''
      env[shellMark[0]] = shellMark[1]
    },
    async 'tool.execute.before'({ tool }, { args }) {
      if (isDenied(tool, denied)) throw new Error(`This peer may not use ${tool}.`)
      if (!gated) return
      verified ||= areGated((await host.client.app.agents()).data ?? [])
      if (!verified) throw new Error(UNGATED)
      if (tool === 'bash' && typeof args.command === 'string') {
        args.command = askable(args.command)
      }
    },
  }
}
