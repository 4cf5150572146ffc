import type { Ask } from '#shared/approval'
import type { PaneAnswer } from '../contract'
import type { PermissionRequest, QuestionRequest, ServerEvent } from './api'
import { decisionOf } from './questions'

export type Pending = PermissionRequest | QuestionRequest

interface Watched {
  request: Pending
  ask: Ask
  /** Whether OpenCode took Muster's reply. It takes only the first, and refuses the rest. */
  oursWon: Promise<boolean>
}

/** Tells which of OpenCode's reply events are answers from the pane. They do not say whose they are. */
export class PaneAnswers {
  readonly #watched = new Map<string, Watched>()
  /** A rejection takes the session's other requests with it, and nobody has answered those. */
  readonly #swept = new Set<string>()

  watch(request: Pending, ask: Ask): void {
    if (this.#watched.has(request.id)) return
    this.#watched.set(request.id, { request, ask, oursWon: Promise.resolve(false) })
  }

  /** A reply that fails on its way may have arrived, so it counts as ours. */
  replying(key: string, taken: Promise<boolean>): void {
    const watched = this.#watched.get(key)
    if (!watched) return
    const attempts = [watched.oursWon, taken.catch(() => true)]
    watched.oursWon = Promise.all(attempts).then((won) => won.includes(true))
  }

  async take(event: ServerEvent): Promise<PaneAnswer | null> {
    if (event.type === 'permission.asked') this.#swept.delete(event.properties.sessionID)
    if (!('properties' in event && 'requestID' in event.properties)) return null
    const { properties } = event
    const { requestID: key, sessionID } = properties
    const watched = this.#watched.get(key)
    this.#watched.delete(key)
    const reply = 'reply' in properties ? properties.reply : null
    if (reply === 'reject') {
      if (this.#swept.has(sessionID)) return null
      this.#swept.add(sessionID)
    }
    if (!watched || (await watched.oursWon)) return null
    const { request, ask } = watched
    if ('answers' in properties) {
      return { type: 'answered', key, decision: decisionOf(ask, properties.answers) }
    }
    if (reply === 'always' && 'permission' in request) {
      const always = `${request.permission} ${request.always?.join(', ') ?? ''}`.trim()
      return { type: 'answered', key, decision: { verdict: 'allow' }, always }
    }
    return { type: 'answered', key, decision: { verdict: reply === 'once' ? 'allow' : 'deny' } }
  }
}
