import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Conversation, PaneAccess } from '../contract'
import { type Courier, type Handover, held, type OutgoingMessage, type Trace } from '../courier'
import { readDialog } from './dialogs'
import type { Link } from './link'
import { LoadedThreads, ReadThread, textInput } from './protocol'
import { isOnRecord } from './record-search'
import { homeOf } from './rollout-files'

/**
 * The server drops the request of a client that has died, or shows it as a turn within some tens of
 * milliseconds. Nothing says which, so a quiet thread proves nothing until long after that. The wait
 * is counted in the server's own answers, so one that is frozen or starved cannot run it out.
 */
export const SETTLE = { answers: 15, apartMs: 100 }
/** How long the TUI gets to draw its question about a plan, which a new turn would take away. */
const PLAN_DIALOG_MS = 3000

export interface CourierParts {
  link: Pick<Link, 'observer'>
  pane: Pick<PaneAccess, 'screen'>
  /** The launch's Codex home. */
  home: string
  /** A compaction or a clear is under way. */
  commanding(): boolean
}

/** Starts a turn for each message. Codex's own queue stalls after an interrupt, and a steer can be lost. */
export class CodexCourier implements Courier {
  readonly #parts: CourierParts

  constructor(parts: CourierParts) {
    this.#parts = parts
  }

  async deliver({ id, text }: OutgoingMessage, committing: () => void): Promise<Handover> {
    const { link, pane, commanding } = this.#parts
    const { observer } = link
    const limitBefore = observer.limit
    const dialog = readDialog(await pane.screen())
    await observer.refresh()
    if (observer.problem) return held('its app-server is out of reach')
    if (commanding()) return held('a command goes first', 500)
    const { conversation, requests, limit } = observer
    if (dialog || requests.count > 0) return held('it waits for an answer from you')
    if (conversation.busy) return held('it is in the middle of a turn')
    if (conversation.plan && performance.now() - conversation.turnEndedAt < PLAN_DIALOG_MS) {
      return held('it has just proposed a plan', PLAN_DIALOG_MS)
    }
    // Whoever asked for this delivery did not know of the limit.
    if (limit && !isDeepStrictEqual(limit, limitBefore)) return held('it has just hit a limit', 500)
    committing()
    const params = { threadId: conversation.id, clientUserMessageId: id, input: textInput(text) }
    await observer.channel.call('turn/start', params)
    return { type: 'sent' }
  }

  async trace(id: string, conversation: Conversation | null): Promise<Trace> {
    const { link, home } = this.#parts
    await link.observer.refresh()
    const threadId = conversation?.id ?? link.observer.conversation.id
    const search = (): Promise<boolean | null> =>
      isOnRecord(homeOf(conversation?.transcript ?? null) ?? home, threadId, id)
    if (await search()) return 'arrived'
    // A message that met a turn is taken before that turn ends, or never.
    const atRest = await this.#staysAtRest(threadId)
    const found = await search()
    if (found) return 'arrived'
    return atRest && (found === false || !conversation?.used) ? 'absent' : 'unsure'
  }

  async #staysAtRest(threadId: string): Promise<boolean> {
    for (let answers = 1; await this.#isAtRest(threadId); answers++) {
      if (answers === SETTLE.answers) return true
      await sleep(SETTLE.apartMs)
    }
    return false
  }

  async #isAtRest(threadId: string): Promise<boolean> {
    const { observer } = this.#parts.link
    await observer.refresh()
    if (observer.problem) return false
    if (threadId === observer.conversation.id && observer.conversation.busy) return false
    // The server of an earlier launch is gone, so only a thread of this one can go on.
    const loaded = await observer.channel.read('thread/loaded/list', {}, LoadedThreads)
    if (!loaded.data.includes(threadId)) return true
    const { thread } = await observer.channel.read('thread/read', { threadId }, ReadThread)
    return thread.status.type !== 'active'
  }
}
