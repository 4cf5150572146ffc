import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { clock } from '#shared/time/clock'
import { Observer } from './observer'
import { ClaudeSession } from './session'

/** A launch's folder as Claude and its hooks leave it, with times in seconds. */
function launch() {
  const dir = mkdtempSync(join(tmpdir(), 'muster-observer-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  for (const name of ['events', 'asks', 'sessions']) mkdirSync(join(dir, name))
  const spool = (folder, at, json, pid = process.pid) => {
    const path = join(dir, folder, `${pid}.${at}`)
    writeFileSync(
      path,
      JSON.stringify({
        session_id: 's',
        transcript_path: join(dir, 'projects/p/s.jsonl'),
        cwd: dir,
        ...json,
      }),
    )
    utimesSync(path, at, at)
  }
  const call = (command) => ({
    tool_name: 'Bash',
    tool_input: { command },
    permission_suggestions: [{}],
  })
  let calls = 0
  spool('events', 1, { hook_event_name: 'SessionStart', source: 'startup' })
  return {
    dir,
    event: (at, hook_event_name, json) => spool('events', at, { hook_event_name, ...json }),
    ran: (at, command) => spool('events', at, { hook_event_name: 'PostToolUse', ...call(command) }),
    /** Adds a call to a transcript, and with `end` its result. */
    record(input, end, { name = 'Bash', file = 's.jsonl' } = {}) {
      const path = join(dir, 'projects/p', file)
      const id = `call-${calls++}`
      const add = (type, at, block, more) => {
        const line = { type, timestamp: new Date(at * 1000), message: { content: [block] } }
        appendFileSync(path, `${JSON.stringify({ ...line, ...more })}\n`)
      }
      mkdirSync(dirname(path), { recursive: true })
      add('assistant', 1, { type: 'tool_use', id, name, input })
      if (!end) return
      const { at, decision = 'accept', source = 'user_temporary', failed = false } = end
      const result = { type: 'tool_result', tool_use_id: id, is_error: failed }
      add('user', at, result, { permissionDecision: { decision, source } })
    },
    ask: (at, command, json, pid) => spool('asks', at, { ...call(command), ...json }, pid),
    status: (at, status) =>
      writeFileSync(
        join(dir, 'sessions', '1.json'),
        JSON.stringify({ pid: process.pid, sessionId: 's', status, statusUpdatedAt: at * 1000 }),
      ),
    /** What a new engine makes of it. */
    observe(report = () => {}) {
      const observer = new Observer({
        dir,
        report,
        pane: { screen: async () => '', onOutput: () => () => {} },
      })
      observer.look()
      observer.close()
      const open = observer.asks.offer().map(({ ask }) => ask.content)
      return { activity: observer.activity, open }
    },
  }
}

test('a request outlasts evidence that is older than it, or about another call', () => {
  const peer = launch()
  peer.ran(2, 'make')
  peer.status(3, 'busy')
  peer.ask(4, 'make')
  peer.ran(5, 'make other')
  expect(peer.observe()).toEqual({ activity: 'needs-you', open: ['make'] })
})

test("a killed Claude's status does not pass for its successor's, though its pid is in use", () => {
  const peer = launch()
  peer.status(2, 'waiting')
  const own = { pid: process.ppid, sessionId: 's', status: 'idle', statusUpdatedAt: 3000 }
  writeFileSync(join(peer.dir, 'sessions', `${own.pid}.json`), JSON.stringify(own))
  writeFileSync(join(peer.dir, 'claude.pid'), `${own.pid}\n`)
  expect(peer.observe().activity).toBe('idle')
})

/** The verdicts that a new engine reports, and the requests that it leaves open. */
function settled(peer) {
  const events = []
  const { open } = peer.observe((event) => events.push(event))
  const answers = events.filter(({ type }) => type === 'answered')
  return { verdicts: answers.map(({ decision }) => decision.verdict), open: open.length }
}

const ALLOWED = { verdicts: ['allow'], open: 0 }
const OPEN = { verdicts: [], open: 1 }

test('a launch by an earlier release tells by a hook that a tool has run', () => {
  const peer = launch()
  peer.ask(2, 'make')
  peer.ran(3, 'make')
  expect(settled(peer)).toEqual(ALLOWED)
})

test.each([
  ['it ran', 'make', { at: 5 }, ALLOWED],
  ['it ran and failed', 'make', { at: 5, failed: true }, ALLOWED],
  ['it was refused', 'make', { at: 5, failed: true, decision: 'reject' }, OPEN],
  ['it has no result', 'make', null, OPEN],
  ['it ran before', 'make', { at: 3 }, OPEN],
  ['it ran just as the next one asked', 'make', { at: 4.005 }, OPEN],
  ['another ran', 'make other', { at: 5 }, OPEN],
])('the transcript settles a request only if its own call ran: %s', (_, command, end, expected) => {
  const peer = launch()
  peer.ask(4, 'make')
  peer.record({ command }, end)
  expect(settled(peer)).toEqual(expected)
})

test('a call is found by its relative path, and in the transcript of its own subagent', () => {
  const peer = launch()
  const tool_input = { file_path: join(peer.dir, 'a.txt') }
  peer.ask(2, '', { tool_name: 'Read', tool_input, agent_id: 'a1' })
  peer.record({ file_path: 'a.txt' }, { at: 3 }, { name: 'Read' })
  expect(settled(peer)).toEqual(OPEN)
  peer.record(
    { file_path: 'a.txt' },
    { at: 3 },
    { name: 'Read', file: 's/subagents/agent-a1.jsonl' },
  )
  expect(settled(peer)).toEqual(ALLOWED)
})

test('one result settles one of two requests that are alike', () => {
  const peer = launch()
  peer.ask(2, 'make')
  peer.ask(3, 'make')
  peer.record({ command: 'make' }, { at: 4 })
  peer.record({ command: 'make' }, null)
  expect(settled(peer)).toEqual({ verdicts: ['allow'], open: 1 })
  expect(settled(peer)).toEqual(OPEN)
})

test.each([
  ['user_temporary', ['allow']],
  ['config', []],
])(
  'a rewritten call counts once its dialog has gone, if a person allowed it: %s',
  (source, verdicts) => {
    const peer = launch()
    peer.ask(2, 'wrapped make')
    peer.record({ command: 'make' }, { at: 3, source })
    expect(settled(peer)).toEqual(OPEN)
    peer.status(4, 'idle')
    expect(settled(peer)).toEqual({ verdicts, open: 0 })
  },
)

test('a receipt is reported though there is no room to keep the prompt, which is kept later', () => {
  const peer = launch()
  const obstacle = join(peer.dir, 'prompt.json.new')
  mkdirSync(obstacle)
  peer.event(2, 'UserPromptSubmit', {
    prompt: '<iap from="owner" id="m_1a">\n<msg>hi</msg>\n</iap>',
  })
  const events = []
  const pane = { screen: async () => '', onOutput: () => () => {} }
  const observer = new Observer({ dir: peer.dir, pane, report: (event) => events.push(event) })
  onTestFinished(() => observer.close())
  expect(events).toContainEqual({ type: 'received', message: 'm_1a' })
  rmSync(obstacle, { recursive: true })
  observer.look()
  expect(JSON.parse(readFileSync(join(peer.dir, 'prompt.json'), 'utf8')).message).toBe('m_1a')
})

test("a background subagent's request outlasts the turn", () => {
  const peer = launch()
  peer.ask(2, 'main')
  peer.ask(3, 'sub', { agent_id: 'a1' })
  peer.event(4, 'Stop')
  peer.status(5, 'busy')
  expect(peer.observe()).toEqual({ activity: 'needs-you', open: ['sub'] })
})

test.each([
  ['a running command was allowed', {}, 3, 'busy', [{ verdict: 'allow' }]],
  ['a turn that is over tells nothing', {}, 3, 'idle', []],
  ['a breaker may have given up', { permission_mode: 'bypassPermissions' }, 122, 'busy', []],
])('when the dialog has gone and its hook still runs, %s', (_, json, at, status, decisions) => {
  const peer = launch()
  peer.ask(2, 'make', json)
  peer.status(at, status)
  const events = []
  expect(peer.observe((event) => events.push(event)).open).toEqual([])
  const answers = events.filter(({ type }) => type === 'answered')
  expect(answers.map(({ decision }) => decision)).toEqual(decisions)
})

test('a request whose hook was killed is not open', () => {
  const peer = launch()
  peer.ask(2, 'orphan', {}, 2 ** 30)
  expect(peer.observe().open).toEqual([])
})

test('with no status file the hooks decide, and a status that is not known is unknown', () => {
  const peer = launch()
  peer.event(2, 'UserPromptSubmit', { prompt: 'go' })
  expect(peer.observe().activity).toBe('working')
  expect(peer.observe().activity).toBe('unknown')
  peer.status(3, 'pondering')
  expect(peer.observe().activity).toBe('unknown')
})

test('an event stays on disk until it has been reported, and junk is dropped', () => {
  const peer = launch()
  writeFileSync(join(peer.dir, 'events', '5.5'), '{ half')
  peer.event(2, 'UserPromptSubmit', {
    prompt: '<iap from="owner" id="m_1a">\n<msg>hello</msg>\n</iap>',
  })
  const failing = (event) => {
    if (event.type === 'received') throw new Error('disk full')
  }
  expect(() => peer.observe(failing)).toThrow('disk full')
  const events = []
  peer.observe((event) => events.push(event))
  expect(events).toEqual(
    expect.arrayContaining([
      { type: 'received', message: 'm_1a' },
      { type: 'prompted', text: 'hello' },
    ]),
  )
  expect(readdirSync(join(peer.dir, 'events'))).toEqual([])
})

test('a turn is not shown as over before its hook has had time to say how it ended', () => {
  const shownAfter = (idleAt) => {
    const peer = launch()
    peer.event(2, 'UserPromptSubmit', { prompt: 'go' })
    peer.status(idleAt, 'idle')
    const events = []
    peer.observe((event) => events.push(event))
    return events.findLast(({ type }) => type === 'activity').activity
  }
  expect([shownAfter(Date.now() / 1000 + 60), shownAfter(3)]).toEqual(['working', 'idle'])
})

test('what runs in the background is unsaved, also for a later engine', async () => {
  const peer = launch()
  const unsaved = async () => {
    const screen = async () => `${'─'.repeat(80)}\n❯\u00a0\n${'─'.repeat(80)}`
    const pane = { screen, onOutput: () => () => {} }
    const session = new ClaudeSession({ dir: peer.dir, pane, report() {} })
    return session.unsaved().finally(() => session.close())
  }
  peer.event(2, 'Stop', { background_tasks: [{}] })
  peer.status(3, 'busy')
  expect([await unsaved(), await unsaved()]).toEqual(['its subagents', 'its subagents'])
  peer.status(4, 'shell')
  expect(await unsaved()).toBe('a command in the background')
  peer.status(5, 'idle')
  expect(await unsaved()).toBeNull()
})

function setBack(from, to) {
  vi.useFakeTimers({ now: from * 1000 })
  onTestFinished(() => void vi.useRealTimers())
  onTestFinished(clock.watch())
  vi.setSystemTime(to * 1000)
  vi.advanceTimersByTime(10_000)
}

test('a request outlasts evidence from before the clock was set back', () => {
  const peer = launch()
  peer.status(5000, 'busy')
  setBack(5001, 1000)
  peer.ask(1005, 'make')
  expect(peer.observe()).toEqual({ activity: 'needs-you', open: ['make'] })
})

test('a request from before the clock was set back ends with its tool', () => {
  const peer = launch()
  peer.ask(5000, 'make')
  setBack(5001, 1000)
  peer.ran(1005, 'make')
  expect(peer.observe().open).toEqual([])
})
