import { appendFileSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { envelope } from '../envelope'
import { ClaudeSession } from './session'

vi.mock('node:timers/promises', () => ({
  setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  setImmediate: async () => {},
}))
beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }))
afterEach(() => void vi.useRealTimers())

const ID = 'm_1a'
const MESSAGE = {
  id: ID,
  text: envelope({ id: ID, from: 'bo', sentAt: 0, attachments: [], body: 'hi' }),
}
const RULE = '─'.repeat(80)
const PASTED = '[Pasted text #1 +4 lines]'
const never = new Promise(() => {})

function writeNow(path, text) {
  writeFileSync(path, text)
  utimesSync(path, new Date(), new Date())
}

/** A composer that takes keys as Claude's does, late, under an engine that can die at any step. */
class Stage {
  dir = mkdtempSync(join(tmpdir(), 'muster-courier-'))
  transcript = join(this.dir, 'projects/p/s.jsonl')
  conversation = { id: 's', used: false, transcript: this.transcript }
  composer = ''
  stash = null
  prompts = []
  lagMs = 0
  /** How many Enters it does not act on. */
  swallows = 0
  /** How many more steps each engine lives for. */
  lives = []
  status = 'queued'
  #events = 0
  #listeners = new Set()

  constructor(fields) {
    Object.assign(this, fields)
    onTestFinished(() => rmSync(this.dir, { recursive: true }))
    for (const name of ['events', 'asks', 'typed', 'sessions', 'projects/p'])
      mkdirSync(join(this.dir, name), { recursive: true })
    const status = { pid: process.pid, sessionId: 's', status: 'idle', statusUpdatedAt: 0 }
    writeFileSync(join(this.dir, 'sessions/1.json'), JSON.stringify(status))
    this.#hook({ hook_event_name: 'SessionStart', source: 'startup' })
  }

  connect() {
    const engine = { dead: false, steps: this.lives.shift() ?? Infinity }
    const alive = () => {
      if (!engine.dead && engine.steps-- === 0) {
        engine.dead = true
        engine.session.close()
      }
      return !engine.dead
    }
    const step = async (act) => {
      const result = alive() ? act() : never
      return alive() ? result : never
    }
    const keyboard = {
      press: (key) => step(() => this.#later(() => this.#press(key))),
      submit: (text, proof) =>
        step(() => {
          writeNow(proof, '')
          this.#later(() => this.#submit(text))
        }),
    }
    let turns = Promise.resolve()
    const pane = {
      lastTypedAt: 0,
      screen: () => step(() => this.#screen()),
      withKeyboard: (job) => {
        turns = turns.then(() => job(keyboard))
        return turns
      },
      onOutput: (listener) => {
        this.#listeners.add(listener)
        return () => this.#listeners.delete(listener)
      },
    }
    const report = ({ type }) => {
      if (type === 'received') this.status = 'delivered'
    }
    engine.session = new ClaudeSession({ dir: this.dir, pane, report })
    return engine
  }

  /** Acts as the engine's round does, a second at a time. */
  async run(seconds) {
    let engine = this.connect()
    for (let second = 0; second < seconds; second++) {
      if (engine.dead) engine = this.connect()
      const current = engine
      current.busy ??= this.#step(current.session).finally(() => {
        current.busy = null
      })
      await vi.advanceTimersByTimeAsync(1000)
    }
    engine.session.close()
  }

  async #step({ courier, gate }) {
    await gate.refresh()
    if (this.status === 'queued') {
      await courier.deliver(MESSAGE, () => {
        this.status = 'delivering'
      })
    } else if (this.status === 'delivering') {
      const found = await courier.trace(ID, this.conversation)
      if (found !== 'unsure') this.status = found === 'arrived' ? 'delivered' : 'queued'
    }
  }

  #screen() {
    const footer = `  ⏸ manual mode on${this.stash ? '   draft stashed' : ''}`
    return [RULE, `❯\u00a0${this.composer}`, RULE, footer].join('\n')
  }

  #later(act) {
    setTimeout(() => {
      act()
      for (const listener of this.#listeners) listener()
    }, this.lagMs)
  }

  #press(key) {
    if (key === '\x03') this.composer = ''
    else if (this.composer) [this.composer, this.stash] = ['', this.composer]
    else [this.composer, this.stash] = [this.stash ?? '', null]
  }

  #submit(text) {
    if (this.swallows-- > 0) {
      this.composer += PASTED
      return
    }
    const prompt = this.composer + text
    this.prompts.push(prompt.trim())
    this.record(prompt)
    this.#hook({ hook_event_name: 'UserPromptSubmit', prompt })
    this.composer = this.stash ?? ''
    this.stash = null
  }

  record(content, type = 'user') {
    const row = { type, uuid: 'u', timestamp: new Date().toISOString(), message: { content } }
    appendFileSync(this.transcript, `${JSON.stringify(row)}\n`)
  }

  #hook(event) {
    const json = JSON.stringify({ session_id: 's', transcript_path: this.transcript, ...event })
    writeNow(join(this.dir, 'events', `1.${this.#events++}`), json)
  }
}

test('wherever engines die, a message arrives once and the draft is as it was', async () => {
  const stages = fc.record({
    composer: fc.constantFrom('', 'half a sentence', PASTED),
    lagMs: fc.constantFrom(0, 300, 1500, 4000),
    swallows: fc.nat(1),
    lives: fc.array(fc.nat(24), { maxLength: 6 }),
  })
  const property = fc.asyncProperty(stages, async (fields) => {
    const stage = new Stage({ ...fields, lives: [...fields.lives] })
    await stage.run(90)
    expect(stage).toMatchObject({
      status: 'delivered',
      prompts: [MESSAGE.text],
      composer: fields.composer,
      stash: null,
    })
  })
  await fc.assert(property, { seed: 5, numRuns: process.env.MUSTER_TEST_LONG ? 1000 : 40 })
})

test('a draft that a dead engine stashed comes back with no mail to deliver', async () => {
  const stage = new Stage({ composer: 'mine' })
  await stage.run(3)
  expect(stage).toMatchObject({ composer: 'mine', prompts: [MESSAGE.text] })

  const { session } = stage.connect()
  const commit = () => {
    session.close()
    throw new Error('the engine is gone')
  }
  await vi.advanceTimersByTimeAsync(3000)
  await session.courier.deliver(MESSAGE, commit)
  await vi.advanceTimersByTimeAsync(3000)
  const failing = expect(session.courier.deliver(MESSAGE, commit)).rejects.toThrow('is gone')
  await vi.advanceTimersByTimeAsync(1000)
  await failing
  expect(stage).toMatchObject({ composer: '', stash: 'mine' })
  await stage.run(7)
  expect(stage).toMatchObject({ composer: 'mine', stash: null, prompts: [MESSAGE.text] })
})

test("a message of an earlier launch is traced in that conversation's prompts", async () => {
  const stage = new Stage()
  const { session } = stage.connect()
  onTestFinished(() => session.close())
  const trace = (used) => session.courier.trace(ID, { ...stage.conversation, used })
  expect([await trace(false), await trace(true)]).toEqual(['absent', 'unsure'])
  stage.record([{ type: 'tool_result', content: MESSAGE.text }])
  stage.record(`what about ${ID}? ${'x'.repeat(300_000)}`)
  expect(await trace(true)).toBe('absent')
  stage.record(MESSAGE.text)
  expect(await trace(true)).toBe('arrived')
})
