import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { adapters } from '#adapters/registry'
import { Viewer } from '../panes/viewer'
import { TestMachine } from './test-machine'

const [AGENT, PROGRAM] = ['agent', 'program'].map(
  (kind) => adapters.find(({ runtime }) => runtime.kind === kind).runtime.id,
)
const CAST = [
  { runtime: AGENT, presence: 'on-demand' },
  { runtime: AGENT, presence: 'always-on' },
  { runtime: AGENT, presence: 'ephemeral' },
  { runtime: PROGRAM, presence: 'on-demand' },
]
const EXITS = { quit: { status: 0 }, error: { status: 1 }, kill: { signal: 'SIGKILL' }, tmux: {} }
const SHOWN = {
  queued: 'starting',
  booting: 'starting',
  dialog: 'starting',
  idle: 'live',
  working: 'live',
}

beforeEach(() => vi.useFakeTimers({ now: 1_800_000_000_000 }))
afterEach(() => vi.useRealTimers())

/** What the manual promises, in whole seconds. */
class Model {
  now = 0
  maxStarting = 1
  sleepAfter = 2

  constructor(ids) {
    this.peers = ids.map((id, index) => ({
      id,
      ...CAST[index],
      phase: 'asleep',
      deaths: [],
      session: null,
    }))
  }

  hasProcess = ({ phase }) => phase in SHOWN && phase !== 'queued'

  rest(peer, phase) {
    Object.assign(peer, { phase, deaths: [], fresh: false })
  }

  queue(peer, pause = 0) {
    const dueAt = Math.min(peer.phase === 'queued' ? peer.dueAt : Infinity, this.now + pause)
    Object.assign(peer, {
      phase: 'queued',
      dueAt,
      fresh: peer.fresh || peer.presence === 'ephemeral',
    })
  }

  wake(peer) {
    const end = (peer.deaths.at(-1) ?? -Infinity) + Math.min(2 ** (peer.deaths.length - 1), 60)
    this.queue(peer, Math.max(0, end - this.now))
  }

  comeBack(peer) {
    if (peer.presence === 'ephemeral') peer.phase = 'asleep'
    else this.wake(peer)
  }

  exit(peer, how) {
    const refused =
      peer.runtime === AGENT && SHOWN[peer.phase] === 'starting' && 'status' in EXITS[how]
    if (refused) return this.rest(peer, 'failed')
    if (how === 'quit') return this.rest(peer, 'asleep')
    if (peer.runtime === PROGRAM && how !== 'tmux') return this.rest(peer, 'failed')
    if (this.now - peer.deaths.at(-1) >= 1800) peer.deaths = []
    peer.deaths.push(this.now)
    if (this.now - peer.deaths.at(-3) <= 300) return this.rest(peer, 'failed')
    this.comeBack(peer)
  }

  settle() {
    const due = this.peers.filter(({ phase, dueAt }) => phase === 'queued' && dueAt <= this.now)
    for (const peer of due.sort((a, b) => a.dueAt - b.dueAt)) {
      const booting = this.peers.filter(
        ({ phase, runtime }) => phase === 'booting' && runtime === AGENT,
      )
      if (peer.runtime === PROGRAM || booting.length < this.maxStarting)
        Object.assign(peer, { phase: 'booting', draft: false, prompted: false })
    }
    for (const peer of this.peers) {
      if (peer.phase !== 'idle' || peer.draft || peer.runtime === PROGRAM) continue
      const done = peer.presence === 'ephemeral' && peer.prompted
      const wait = done ? 1 : this.sleepAfter * 60 || Infinity
      if (peer.presence !== 'always-on' && this.now >= peer.activeAt + wait)
        this.rest(peer, 'asleep')
    }
  }

  async pass(machine, seconds) {
    this.settle()
    for (let second = 0; second < seconds; second++) {
      this.now++
      this.settle()
    }
    await machine.pass(0)
    await machine.pass(seconds * 1000)
  }
}

/** A command on one peer, after which the machine must agree with the model. */
function step(name, values, applies, run) {
  const steps = fc.tuple(fc.nat(CAST.length - 1), fc.constantFrom(...values))
  return steps.map(([first, value]) => {
    const chosen = (model) =>
      [...model.peers.slice(first), ...model.peers].find((peer) => applies(peer, model))
    return {
      toString: () => `${name}(${first}, ${value})`,
      check: (model) => chosen(model) !== undefined,
      async run(model, machine) {
        await run({ model, machine, peer: chosen(model), value })
        await model.pass(machine, 0)
        const real = machine.fleet.all().map(({ id, status, conversation }) => {
          return [status.state, machine.processes.has(id), conversation?.id ?? null]
        })
        expect(real).toEqual(
          model.peers.map((peer) => [
            SHOWN[peer.phase] ?? peer.phase,
            model.hasProcess(peer),
            peer.session,
          ]),
        )
        expect(machine.doubled).toEqual([])
      },
    }
  })
}

const any = () => true
const at =
  (...phases) =>
  ({ phase }) =>
    phases.includes(phase)
const running = (peer, model) => model.hasProcess(peer)

const READY = step('ready', [null], at('booting', 'dialog'), ({ model, machine, peer }) => {
  const { session } = machine.processes.get(peer.id)
  expect(session === peer.session).toBe(peer.session !== null && !peer.fresh)
  machine.becomeReady(peer.id)
  Object.assign(peer, { phase: 'idle', session, fresh: false, activeAt: model.now })
})
const EXIT = step(
  'exit',
  [...Object.keys(EXITS), 'kill', 'kill'],
  running,
  ({ model, machine, peer, value }) => {
    machine.exit(peer.id, EXITS[value])
    model.exit(peer, value)
  },
)
const PASS = step('pass', [1, 2, 5, 70, 130, 290, 1900], any, ({ model, machine, value }) =>
  model.pass(machine, value),
)

const STEPS = [
  ...[READY, READY, EXIT, EXIT, PASS, PASS],
  step('wake', [1, 20], any, ({ model, machine, peer, value }) => {
    for (let count = 0; count < value; count++) machine.lifecycle.wake(peer.id)
    if (peer.phase === 'asleep') model.wake(peer)
  }),
  step('start', [null], any, ({ model, machine, peer }) => {
    machine.lifecycle.start(peer.id).catch(() => {})
    if (!model.hasProcess(peer)) model.queue(peer)
  }),
  step('restart', [false, true], any, ({ model, machine, peer, value }) => {
    machine.lifecycle.restart(peer.id, value).catch(() => {})
    peer.fresh ||= value
    model.queue(peer)
  }),
  step('end', ['asleep', 'stopped'], any, async ({ model, machine, peer, value }) => {
    await machine.lifecycle.end(peer.id, value)
    model.rest(peer, value)
  }),
  step('dialog', [null], at('booting'), ({ machine, peer }) => {
    machine.show(peer.id, 'needs-you')
    peer.phase = 'dialog'
  }),
  step('turn', [null], at('idle', 'working'), ({ model, machine, peer }) => {
    const phase = peer.phase === 'idle' ? 'working' : 'idle'
    if (phase === 'working') machine.report(peer.id, { type: 'prompted', text: 'go' })
    machine.show(peer.id, phase)
    Object.assign(peer, { phase, prompted: true, activeAt: model.now })
  }),
  step('draft', [true, false], at('idle', 'working'), async ({ model, machine, peer, value }) => {
    machine.processes.get(peer.id).draft = value
    machine.output.emit(peer.id)
    peer.draft = value
    await model.pass(machine, 1)
  }),
  step(
    'settings',
    [
      [1, 2],
      [2, 0],
      [3, 0.5],
    ],
    any,
    ({ model, machine, value: [maxStarting, sleepAfter] }) => {
      machine.change({ maxStarting, sleepAfter })
      Object.assign(model, { maxStarting, sleepAfter })
    },
  ),
  step(
    'engine',
    ['close', 'crash', 'death', 'reboot'],
    any,
    async ({ model, machine, peer, value }) => {
      if (value === 'close') await machine.lifecycle.close()
      if (value === 'death' && model.hasProcess(peer)) {
        machine.exit(peer.id, EXITS.kill, false)
        model.exit(peer, 'kill')
      }
      if (value === 'reboot') {
        machine.processes.clear()
        for (const lost of model.peers.filter(model.hasProcess)) model.comeBack(lost)
      }
      await machine.startEngine()
      for (const down of model.peers.filter(at('asleep', 'failed')))
        if (down.presence === 'always-on') model.queue(down)
    },
  ),
]

test('whatever happens, each peer is where the manual says, in the session that it says', async () => {
  await fc.assert(
    fc.asyncProperty(fc.commands(STEPS, { maxCommands: 120, size: 'max' }), async (commands) => {
      const machine = new TestMachine()
      await machine.startEngine()
      const model = new Model(
        CAST.map((config, index) => machine.add({ ...config, name: `p${index}` })),
      )
      machine.change({ maxStarting: model.maxStarting, sleepAfter: model.sleepAfter })
      await fc.asyncModelRun(() => ({ model, real: machine }), commands)
      machine.database.close()
    }),
    { seed: 5, numRuns: process.env.MUSTER_TEST_LONG ? 2000 : 60 },
  )
})

async function liveAgent() {
  const machine = new TestMachine()
  await machine.startEngine()
  const peer = machine.add({ name: 'ada', runtime: AGENT })
  machine.lifecycle.wake(peer)
  await machine.pass(0)
  machine.becomeReady(peer)
  const endings = []
  machine.runs.on('ended', (_, { cause }) => endings.push(cause))
  return { machine, peer, endings, state: () => machine.fleet.get(peer).status.state }
}

test('a stop that the engine did not live to finish is finished, and is no death', async () => {
  const { machine, peer, state } = await liveAgent()
  machine.slowToEnd = new Promise(() => {})
  void machine.lifecycle.end(peer, 'stopped')
  await machine.pass(0)
  machine.exit(peer, { signal: 'SIGTERM' }, false)
  machine.slowToEnd = null
  await machine.startEngine()
  await machine.pass(60_000)
  expect([state(), machine.processes.size]).toEqual(['stopped', 0])
})

test('a relaunch changes the record while nothing runs, and mail cannot come between', async () => {
  const { machine, peer, endings } = await liveAgent()
  const conversation = { id: 'earlier', used: true, transcript: null }
  machine.runs.on('ended', () => machine.lifecycle.wake(peer))
  void machine.lifecycle.relaunch(peer, () => {
    expect(machine.processes.size).toBe(0)
    machine.fleet.update(peer, { conversation })
  })
  await machine.pass(0)
  expect(machine.processes.get(peer)).toMatchObject({ pid: 2, session: 'earlier' })
  expect(endings).toEqual(['replaced'])
})

test('an engine that has wound down launches nothing, and the next one answers the mail', async () => {
  const { machine, peer } = await liveAgent()
  await machine.lifecycle.windDown()
  machine.lifecycle.wake(peer)
  await machine.pass(60_000)
  expect(machine.processes.size).toBe(0)
  await machine.startEngine()
  expect(machine.processes.get(peer)).toMatchObject({ session: 'session-1' })
})

test('an overdue agent sleeps as soon as it is neither zoomed nor retrying', async () => {
  const { machine, peer, endings, state } = await liveAgent()
  const viewer = new Viewer(1, 0, () => {})
  const limit = { cause: 'overload', text: '', resetsAt: null }
  machine.feed.add(viewer)
  machine.feed.claim(viewer, { cols: 80, rows: 24 }, 'focus')
  await machine.pass(2 * 3_600_000)
  machine.report(peer, { type: 'limit', limit, retrying: true, unbegun: null })
  machine.feed.remove(viewer)
  await machine.pass(3_600_000)
  expect(state()).toBe('live')
  machine.report(peer, { type: 'limit', limit, retrying: false, unbegun: null })
  await machine.pass(0)
  expect([state(), ...endings]).toEqual(['asleep', 'idle'])
})
