import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { denial } from '../ask-wording'
import type { Gate, PaneAccess, Planner, Session, SessionContext } from '../contract'
import { type Courier, held } from '../courier'
import { unsavedIn } from '../unsaved'
import { until } from '../until'
import { backgroundWork } from './background'
import { CodexCourier } from './courier'
import { readNotes, type Served } from './launch-notes'
import { Link } from './link'
import type { Observer } from './observer'
import { DENIAL_ID } from './open-requests'
import { textInput } from './protocol'
import { readComposer } from './screens'

/** How long Codex gets to act on a request or a command before that counts as ignored. */
const REACTION_MS = 20_000
/** How long a command waits for a turn, or a compaction, to end. */
const TURN_MS = 10 * 60_000

export function connect(context: SessionContext): Session {
  const notes = readNotes(context.dir)
  return notes.type === 'served' ? new CodexSession(context, notes) : paneOnly(context, notes.cause)
}

function paneOnly({ report }: SessionContext, cause: string): Session {
  const detail = `Muster cannot use this Codex's app-server (${cause}). Its pane still works.`
  report({ type: 'activity', activity: 'unknown', detail })
  const refuse = (): Promise<void> => Promise.reject(new Refusal('conflict', detail))
  return {
    controls: { interrupt: refuse, compact: refuse, clear: refuse },
    courier: {
      trace: async () => 'unsure',
      deliver: async () => held('only its pane works'),
    },
    close() {},
  }
}

class CodexSession implements Session {
  readonly courier: Courier
  readonly #link: Link
  readonly #pane: PaneAccess
  readonly #commands = new Serial()
  readonly #closing = new AbortController()

  constructor(context: SessionContext, notes: Served) {
    this.#link = new Link(context, notes)
    this.#pane = context.pane
    const commanding = (): boolean => !this.#commands.idle
    this.courier = new CodexCourier({
      link: this.#link,
      pane: this.#pane,
      home: notes.home,
      commanding,
    })
  }

  get #observer(): Observer {
    return this.#link.observer
  }

  readonly controls = {
    interrupt: () => this.#interrupt(),
    compact: () => this.#commands.run(() => this.#compact()),
    clear: () => this.#commands.run(() => this.#clear()),
  }

  readonly gate: Gate = {
    refresh: async () => {
      const observer = this.#observer
      await observer.refresh()
      // A card that only awaits the pane's verdict must not take another answer.
      await until(observer, () => !observer.requests.unsettled, REACTION_MS, this.#closing.signal)
    },
    check: async (key, decision) => this.#observer.requests.check(key, decision),
    answer: (key, decision) =>
      this.#observer.requests.answer(this.#observer.channel, key, decision),
  }

  async unsaved(): Promise<string | null> {
    const observer = this.#observer
    const work = await backgroundWork(observer.channel, observer.limit && observer.conversation.id)
    return work ?? unsavedIn(readComposer(await this.#pane.screen()))
  }

  readonly planner: Planner = {
    plan: () => this.#observer.plan,
    revise: async (reason) => {
      const { channel, conversation } = this.#observer
      await channel.call('turn/start', {
        threadId: conversation.id,
        clientUserMessageId: DENIAL_ID,
        input: textInput(denial({ verdict: 'deny', reason })),
      })
    },
  }

  close(): void {
    this.#closing.abort()
    this.#link.close()
  }

  async #interrupt(): Promise<void> {
    const observer = this.#observer
    await observer.refresh()
    const { conversation } = observer
    const running = (): boolean => conversation.latestTurn?.status === 'inProgress'
    // The status changes a moment before the turn is named.
    await this.#until(() => running() || !conversation.busy, REACTION_MS)
    if (!running()) return
    const turnId = conversation.latestTurn?.id
    await observer.channel.call('turn/interrupt', { threadId: conversation.id, turnId })
    const over = (): boolean => !running() || conversation.latestTurn?.id !== turnId
    if (await this.#until(over, REACTION_MS)) return
    throw new Refusal('failed', 'Codex was told to stop but is still busy. Look at its pane.')
  }

  async #compact(): Promise<void> {
    await this.#betweenTurns('compact')
    const { conversation, channel } = this.#observer
    const before = conversation.latestTurn?.id
    await channel.call('thread/compact/start', { threadId: conversation.id })
    const outcome = (): string | undefined => {
      const turn = conversation.latestTurn
      return turn?.id === before || turn?.status === 'inProgress' ? undefined : turn?.status
    }
    await this.#until(() => outcome() !== undefined, TURN_MS)
    if (outcome() === 'completed') return
    throw new Refusal('failed', 'Codex did not compact its conversation. Its pane says why.')
  }

  /** By the keyboard, because nothing else turns the TUI to another thread. */
  async #clear(): Promise<void> {
    await this.#betweenTurns('clear')
    const observer = this.#observer
    const before = observer.conversation.id
    await this.#pane.withKeyboard(async (keyboard) => {
      const composer = readComposer(await this.#pane.screen())
      // In a turn a dialog could open at any moment, and Enter would say yes to it.
      if (composer === 'empty' && !observer.conversation.busy) return keyboard.submit('/clear')
      const obstacle = composer === 'draft' ? 'you have a draft' : 'something else is going on'
      throw new Refusal('conflict', `Cannot clear now: ${obstacle} in its pane.`)
    })
    if (await this.#until(() => observer.conversation.id !== before, REACTION_MS)) return
    throw new Refusal('failed', 'Codex did not carry out /clear. Its pane says why.')
  }

  async #betweenTurns(verb: string): Promise<void> {
    const observer = this.#observer
    await observer.refresh()
    await this.#until(() => !observer.conversation.busy || observer.requests.count > 0, TURN_MS)
    if (!observer.conversation.busy) return
    throw new Refusal(
      'conflict',
      `Cannot ${verb} now: its turn is not over. Answer or interrupt it.`,
    )
  }

  /** Also ends when the channel fails. */
  #until(condition: () => boolean, ms: number): Promise<boolean> {
    const observer = this.#observer
    const checked = (): boolean => {
      if (observer.problem) throw new Refusal('failed', observer.problem)
      return condition()
    }
    return until(observer, checked, ms, this.#closing.signal)
  }
}
