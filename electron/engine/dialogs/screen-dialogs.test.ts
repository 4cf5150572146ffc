import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { PLAIN_ASK } from '#adapters/ask-wording'
import { KEYS, withKeys } from '#adapters/menu'
import { ScreenDialogs } from './screen-dialogs'

vi.mock('node:timers/promises', () => ({
  setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
}))
beforeEach(
  () => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] }),
)
afterEach(() => void vi.useRealTimers())

const LABELS = ['No', 'Later', 'Yes']
const YES = { verdict: 'choose', option: 'Yes' }
const FROM_CHANNEL = { key: 'hook', askedAt: 0, ask: { ...PLAIN_ASK, kind: 'command' } }
const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000)

/** A pane whose program shows a list and acts on keys, with an engine that can be restarted. */
class Stage {
  dir = mkdtempSync(join(tmpdir(), 'muster-dialogs-'))
  shown = null
  pressed = []
  chosen = []
  looks = 0
  lastTypedAt = 0
  starting = false
  trust = {}
  plan = null
  /** Gives true to lose the key. */
  onKey = () => false

  constructor() {
    this.restart()
    onTestFinished(() => {
      this.session.close()
      rmSync(this.dir, { recursive: true })
    })
  }

  restart() {
    this.session?.close()
    this.session = new ScreenDialogs({
      dir: this.dir,
      pane: this,
      report: ({ open }) => {
        this.open = open
      },
      connect: ({ report }) => {
        this.channel = (...open) => report({ type: 'asking', open })
        this.channel()
        return { controls: {}, planner: { plan: () => this.plan }, close() {} }
      },
      read: (screen) => {
        const shown = JSON.parse(screen)
        return shown && { ...shown, options: withKeys(LABELS, shown.cursor, [KEYS.up, KEYS.down]) }
      },
      peer: () => ({ cwd: '/', trust: this.trust, starting: this.starting }),
      waitsAt() {},
    })
  }

  draw(changes) {
    const plain = {
      title: 'Go?',
      text: 'Go?',
      wording: 'Go?',
      cursor: 0,
      armed: true,
      cancel: null,
    }
    this.shown = changes && { ...plain, purpose: { type: 'unknown' }, ...this.shown, ...changes }
    this.listener()
  }

  async ask(changes = {}) {
    this.draw(changes)
    await pass(15)
    return this.open[0]?.key
  }

  /** As the inbox does. Gives the refusal's words, if there is one. */
  async decide(key, decision) {
    const { gate } = this.session
    const outcome = gate
      .refresh()
      .then(() => gate.check(key, decision))
      .then(() => Promise.all([gate.answer(key, decision), gate.answer(key, decision)]))
      .then(
        () => null,
        ({ message }) => message,
      )
    await pass(60)
    return outcome
  }

  async screen() {
    this.looks++
    return JSON.stringify(this.shown)
  }

  onOutput(listener) {
    this.listener = listener
    return () => {}
  }

  withKeyboard(job) {
    return job(this)
  }

  async press(key) {
    this.pressed.push(key)
    if (this.onKey(key)) return
    if (key === KEYS.enter) this.chosen.push(LABELS[this.shown.cursor])
    this.draw(
      key === KEYS.enter ? null : { cursor: this.shown.cursor + (key === KEYS.down ? 1 : -1) },
    )
  }
}

test('a silent pane is not looked at, with or without a dialog', async () => {
  const stage = new Stage()
  for (const dialog of [null, {}]) {
    await stage.ask(dialog)
    const { looks } = stage
    await pass(3600)
    expect(stage.looks).toBe(looks)
  }
  expect(stage.open).toHaveLength(1)
})

test('a dialog that keeps changing is not asked about, and each change is a new request', async () => {
  const stage = new Stage()
  for (let frame = 0; frame < 100; frame++) {
    stage.draw({ wording: `frame ${frame}` })
    await pass(0.2)
    expect(stage.open).toEqual([])
  }
  const first = await stage.ask()
  expect(await stage.ask({ cursor: 1 })).toBe(first)
  expect(await stage.ask({ wording: 'other' })).not.toBe(first)
  expect(await stage.decide(first, YES)).toMatch(/has gone/)
  expect(stage.pressed).toEqual([])
})

test("the channel's dialog gets no card before, during or just after its request", async () => {
  const stage = new Stage()
  stage.draw({})
  await pass(2.5)
  expect(stage.open).toEqual([])
  stage.channel(FROM_CHANNEL)
  await pass(600)
  expect(stage.open).toEqual([FROM_CHANNEL])
  stage.channel()
  await pass(2.5)
  expect(stage.open).toEqual([])
  await pass(5)
  expect(stage.open).toMatchObject([{ ask: { kind: 'dialog', handling: 'owner-only' } }])
  stage.channel(FROM_CHANNEL)
  expect(stage.open).toEqual([FROM_CHANNEL])
})

test('a menu gets no card, nor does anything while the owner types there', async () => {
  const stage = new Stage()
  expect(await stage.ask({ purpose: { type: 'menu' } })).toBeUndefined()
  stage.lastTypedAt = Date.now()
  stage.draw({ wording: 'other', purpose: { type: 'unknown' } })
  await pass(8)
  expect(stage.open).toEqual([])
  await pass(8)
  expect(stage.open).toHaveLength(1)
})

test('a lost arrow is pressed again, but never a lost Enter', async () => {
  const stage = new Stage()
  stage.onKey = (key) => stage.pressed.length === 1 || key === KEYS.enter
  const key = await stage.ask()
  expect(await stage.decide(key, YES)).toMatch(/still shows that dialog/)
  expect(stage.pressed).toEqual([KEYS.down, KEYS.down, KEYS.down, KEYS.enter])
  expect(stage.open).toMatchObject([{ ask: { details: [expect.stringMatching(/answer failed/)] } }])
  expect(stage.open[0].key).not.toBe(key)
})

test('no key goes to a disarmed dialog, or to one that replaces it between two keys', async () => {
  const stage = new Stage()
  const key = await stage.ask()
  expect(await stage.ask({ armed: false })).toBe(key)
  expect(await stage.decide(key, YES)).toMatch(/draft/)
  expect(await stage.ask({ armed: true })).toBe(key)
  expect(await stage.decide(key, { verdict: 'deny' })).toMatch(/No key is known/)
  stage.onKey = () => stage.draw({ wording: 'other', cursor: 1 })
  expect(await stage.decide(key, YES)).toMatch(/no longer in its pane/)
  expect(stage.pressed).toEqual([KEYS.down])
})

test('a request outlasts a restart, and a decision does not', async () => {
  const stage = new Stage()
  const key = await stage.ask()
  stage.restart()
  expect(stage.open).toMatchObject([{ key }])
  await stage.session.gate.refresh()
  await stage.session.gate.check(key, YES)
  stage.restart()
  await stage.session.gate.answer(key, YES)
  const again = await stage.ask()
  expect([again === key, stage.pressed]).toEqual([false, []])
  expect(await stage.decide(again, YES)).toBeNull()
  expect([stage.chosen, stage.open]).toEqual([['Yes'], []])
})

test('a grant needs the boot and that very trust, and goes to the owner if it keeps failing', async () => {
  const grant = { purpose: { type: 'grant', trust: 'mcp', option: 'Yes' } }
  for (const [starting, trust, chosen] of [
    [false, { mcp: true }, []],
    [true, { folder: true }, []],
    [true, { mcp: true }, ['Yes']],
  ]) {
    const stage = Object.assign(new Stage(), { starting, trust })
    await stage.ask(grant)
    expect([stage.chosen, stage.open.length]).toEqual([chosen, 1 - chosen.length])
  }
  const deaf = Object.assign(new Stage(), {
    starting: true,
    trust: { mcp: true },
    onKey: () => true,
  })
  deaf.draw(grant)
  await pass(600)
  expect(deaf.open).toMatchObject([{ ask: { handling: 'owner-only' } }])
})

test('approving a plan never carries out one that has replaced it under the same dialog', async () => {
  const stage = new Stage()
  stage.plan = '# Rename'
  const key = await stage.ask({ purpose: { type: 'plan', option: 'Yes' } })
  expect(stage.open).toMatchObject([{ ask: { kind: 'plan', content: '# Rename', options: [] } }])
  stage.plan = '# Drop'
  expect(await stage.decide(key, { verdict: 'allow' })).toMatch(/has gone/)
  expect(stage.pressed).toEqual([])

  expect(stage.open).toMatchObject([{ ask: { content: '# Drop' } }])
  expect(await stage.decide(stage.open[0].key, { verdict: 'allow' })).toBeNull()
  expect(stage.chosen).toEqual(['Yes'])
})
