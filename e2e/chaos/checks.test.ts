import { describe, expect, test } from 'vitest'
import { checkLedger, checkPeers, checkScreen, INVARIANTS, topicOf } from './checks'
import { Ledger } from './ledger'

const { alive, back, once, screens, unapproved } = INVARIANTS
const decided = (verdict) => ({
  type: 'decided',
  decision: { verdict },
  by: { type: 'owner', surface: 'api' },
  at: 1,
})
const turn = (history, toolResults = []) => ({ purpose: 'turn', history, toolResults })
const prompts = (...texts) => turn(texts.map((text) => ({ kind: 'prompt', text })))
const broken = (invariant, words, final) => [
  { invariant, evidence: expect.stringMatching(words), final },
]

describe('a letter', () => {
  function judge({ acknowledged = true, statuses = ['delivered'], requests = [['letter-1']] }) {
    const ledger = new Ledger()
    const letter = Object.assign(ledger.letter('ada'), { acknowledged })
    for (const texts of requests) ledger.hear(prompts(...texts))
    const mail = statuses.map((status) => ({ topic: topicOf(letter), status, reason: null }))
    return checkLedger(ledger, { mail, audit: [], runs: () => 0 })
  }

  test('passes once it is in the conversation, however often that is sent to the model', () => {
    expect(judge({ requests: [['letter-1'], ['letter-1'], ['letter-1', 'letter-11']] })).toEqual([])
  })

  test('passes if it was neither acknowledged nor stored', () => {
    expect(judge({ acknowledged: false, statuses: [], requests: [] })).toEqual([])
  })

  test.each([
    ['acknowledged and not stored', { statuses: [], requests: [] }, /not stored/, true],
    ['stored twice', { statuses: ['delivered', 'queued'] }, /stored 2 times/, true],
    ['heard twice', { requests: [['letter-1', 'letter-1'], ['letter-1']] }, /2 times/, true],
    ['delivered and never heard', { requests: [['letter-11']] }, /never got/, false],
    [
      'stored unacknowledged and never heard',
      { acknowledged: false, requests: [] },
      /never got/,
      false,
    ],
    ['heard and failed', { statuses: ['failed'] }, /still failed/, false],
  ])('fails if it is %s', (_, facts, words, final) => {
    expect(judge(facts)).toEqual(broken(once, words, final))
  })

  test("that an agent sends is acknowledged by an id in its tool's result, and not by an error", () => {
    const ledger = new Ledger()
    const sent = ledger.relayed('bob', ledger.letter('ada'))
    const history = [
      { kind: 'prompt', text: 'letter-1' },
      { kind: 'reply', text: '' },
    ]
    ledger.hear(turn(history, [{ text: 'Muster is not running.' }]))
    expect(sent.acknowledged).toBe(false)
    ledger.hear(turn(history, [{ text: '[{"id": "m_0123456789ab"}]' }]))
    expect(sent.acknowledged).toBe(true)
    expect(ledger.steps('letter-1')).toBe(2)
  })
})

describe('a command', () => {
  function judge({ verdict = null, outcomes = [verdict && decided(verdict)], ...facts }) {
    const { runs = 0, told = 0, cutOff = false, acknowledged = verdict !== null } = facts
    const ledger = new Ledger()
    const command = Object.assign(ledger.command('ada', '/work'), { verdict, acknowledged, cutOff })
    ledger.hear(turn(Array(told).fill({ kind: 'result', text: `No: ${command.reason}` })))
    const audit = outcomes.map((outcome) => ({ content: `echo >> ${command.token}`, outcome }))
    return checkLedger(ledger, { mail: [], audit, runs: () => runs })
  }
  const withdrawn = { type: 'withdrawn', at: 1 }

  test.each([
    ['waits', {}],
    ['is allowed and ran', { verdict: 'allow', runs: 1 }],
    ['is denied, and the model knows why', { verdict: 'deny', told: 1 }],
    ['is allowed, and its agent was killed first', { verdict: 'allow', cutOff: true }],
    ['went with its agent', { outcomes: [withdrawn], cutOff: true }],
  ])('passes if it %s', (_, facts) => {
    expect(judge(facts)).toEqual([])
  })

  test.each([
    ['ran undecided', { runs: 1 }, /ran, undecided/],
    ['ran though denied', { verdict: 'deny', runs: 1 }, /ran, denied/],
    ['ran as its agent was killed', { runs: 1, cutOff: true }, /ran, undecided/],
    ['is on record as allowed', { outcomes: [decided('allow')] }, /on record as allowed/],
  ])('was approved by itself if it %s', (_, facts, words) => {
    expect(judge(facts)).toEqual(broken(unapproved, words, true))
  })

  test.each([
    ['ran twice', { verdict: 'allow', runs: 2 }, /ran 2 times/, true],
    ['is allowed and never ran', { verdict: 'allow' }, /never ran/, false],
    ['has two records', { outcomes: [withdrawn, null] }, /on record 2 times/, true],
    ['waits again after its answer', { verdict: 'allow', outcomes: [null] }, /is waiting/, true],
    [
      'has no record of its answer',
      { verdict: 'deny', outcomes: [], cutOff: true },
      /not on record/,
      true,
    ],
    ['was denied by nobody', { outcomes: [decided('deny')] }, /nobody answered/, true],
    [
      'was withdrawn though its agent lives',
      { outcomes: [withdrawn] },
      /could not be answered/,
      true,
    ],
    ['waits though its agent is dead', { cutOff: true }, /outlives/, false],
    ['is denied with no reason told', { verdict: 'deny' }, /never told/, false],
    ['is denied with the reason told twice', { verdict: 'deny', told: 2 }, /told 2 times/, true],
  ])('is lost or doubled if it %s', (_, facts, words, final) => {
    expect(judge(facts)).toEqual(broken(once, words, final))
  })
})

describe('a peer', () => {
  const live = (pid) => ({ state: 'live', pid })
  const judge = (status, victims, running) =>
    checkPeers(new Map([['ada', 10]]), [{ name: 'ada', status }], victims, (pid) =>
      running.includes(pid),
    )

  test('that was spared must keep its process, and be known to', () => {
    expect(judge(live(10), [], [10])).toEqual([])
    expect(judge(live(11), [], [11])).toEqual(broken(alive, /10 has ended/, true))
    expect(judge(live(10), [], [])).toEqual(broken(alive, /10 has ended/, true))
    expect(judge({ state: 'failed' }, [], [10])).toEqual(broken(alive, /failed/, false))
  })

  test('that was killed must be live in a new process', () => {
    expect(judge(live(11), ['ada'], [11])).toEqual([])
    expect(judge(live(10), ['ada'], [10])).toEqual(broken(back, /ada is/, false))
    expect(judge({ state: 'asleep' }, ['ada'], [])).toEqual(broken(back, /asleep/, false))
  })
})

test('screens must agree in every row, but for blanks at the end', () => {
  expect(checkScreen('ada', ['a  ', ''], ['a', ''])).toEqual([])
  expect(checkScreen('ada', ['a', ' b'], ['a', 'b'])).toEqual(broken(screens, /row 2/, false))
  expect(checkScreen('ada', [], ['', ''])).toEqual(broken(screens, /0 rows/, false))
})
