import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import {
  announce,
  beginAnnouncements,
  GATHER_MS,
  PANE_GRACE_MS,
  QUIET_MS,
  type Scene,
} from './announce'
import type { Matter } from './matters'

/** The key's first letter is its peer. */
function matter(key: string, kind: Matter['kind'] = 'request', muted = false): Matter {
  const peer = { id: key.charAt(0), name: key.charAt(0), muted }
  return { key, kind, peer, approval: null, wish: '', text: '' }
}

const EMPTY: Scene = { matters: [], dormant: [], inView: [], enabled: true }
const [a1, a2, b1] = [matter('a1'), matter('a2'), matter('b1')]

interface Moment {
  now: number
  scene: Scene
  alert: boolean
  shown: string[]
}

/** Plays scenes, each from its time on, and wakes as asked until nothing is left to do. */
function play(changes: [number, Partial<Scene>][], first: Partial<Scene> = {}): Moment[] {
  const moments: Moment[] = []
  let state = beginAnnouncements({ ...EMPTY, ...first })
  for (const [index, [from, change]] of changes.entries()) {
    const scene = { ...EMPTY, ...change }
    const until = changes[index + 1]?.[0] ?? Number.POSITIVE_INFINITY
    for (let now: number | null = from; now !== null && now < until; ) {
      const step = announce(state, scene, now)
      state = step.state
      moments.push({ now, scene, alert: step.alert, shown: state.shown.map(({ key }) => key) })
      if (step.wakeAt !== null) expect(step.wakeAt).toBeGreaterThan(now)
      now = step.wakeAt
    }
  }
  return moments
}

const alerts = (moments: Moment[]): [number, string[]][] =>
  moments.filter(({ alert }) => alert).map(({ now, shown }) => [now, shown])

describe('announce', () => {
  it('makes one alert of a burst, and holds the next back', () => {
    const moments = play([
      [0, { matters: [a1] }],
      [900, { matters: [a1, b1] }],
      [1100, { matters: [a1, b1, a2] }],
    ])
    expect(alerts(moments)).toEqual([
      [GATHER_MS, ['a1', 'b1']],
      [GATHER_MS + QUIET_MS, ['a1', 'b1', 'a2']],
    ])
  })

  it('takes out what is settled or comes into view, with no new alert', () => {
    const moments = play([
      [0, { matters: [a1, b1] }],
      [9000, { matters: [b1] }],
      [9500, { matters: [b1], inView: ['b'] }],
      [9900, { matters: [b1] }],
    ])
    expect(moments.map(({ shown }) => shown)).toEqual([[], ['a1', 'b1'], ['b1'], [], []])
    expect(alerts(moments)).toHaveLength(1)
  })

  it('passes over a peer that needs you only for a moment, even beside an alert', () => {
    const moments = play([
      [0, { matters: [a1, matter('b', 'pane')] }],
      [PANE_GRACE_MS, { matters: [a1] }],
    ])
    expect(alerts(moments)).toEqual([[GATHER_MS, ['a1']]])
  })

  it('repeats nothing from before the start, or after a spell out of reach', () => {
    const [pane, reply] = [matter('b', 'pane'), matter('c', 'finished')]
    const moments = play(
      [
        [0, { matters: [a1, pane, reply] }],
        [10_000, { matters: [a1], dormant: ['b', 'c'] }],
        [20_000, { matters: [a1, pane, reply] }],
      ],
      { matters: [a1], dormant: ['c'] },
    )
    expect(alerts(moments)).toEqual([[PANE_GRACE_MS + GATHER_MS, ['b']]])
  })

  it('announces a key anew once it has really gone', () => {
    const reply = matter('a', 'finished')
    const moments = play([
      [0, { matters: [reply] }],
      [10_000, {}],
      [20_000, { matters: [reply] }],
    ])
    expect(alerts(moments)).toHaveLength(2)
  })
})

describe('over any history', () => {
  const PEERS = ['a', 'b', 'c']
  const change = fc.record({
    after: fc.integer({ min: 1, max: 7000 }),
    add: fc.array(
      fc.tuple(fc.constantFrom(...PEERS), fc.constantFrom('request', 'pane', 'finished')),
      { maxLength: 3 },
    ),
    settle: fc.array(fc.nat(5), { maxLength: 2 }),
    inView: fc.subarray(PEERS, { maxLength: 1 }),
    muted: fc.subarray(PEERS, { maxLength: 1 }),
    enabled: fc.nat(9).map((roll) => roll > 0),
  })
  const history = fc.array(change, { minLength: 1, maxLength: 25 }).map((changes) => {
    let [now, made] = [0, 0]
    let open: Matter[] = []
    return changes.map(({ after, add, settle, muted, ...rest }): [number, Partial<Scene>] => {
      now += after
      open = [
        ...open.filter((_, index) => !settle.includes(index)),
        ...add.map(([peer, kind]) => matter(`${peer}${made++}`, kind)),
      ].map(({ key, kind, peer }) => matter(key, kind, muted.includes(peer.id)))
      return [now, { ...rest, matters: open }]
    })
  })
  const holds = (check: (moments: Moment[]) => void): void =>
    fc.assert(
      fc.property(history, (changes) => check(play(changes))),
      { seed: 31 },
    )
  const hushed = ({ matters, inView, enabled }: Scene): string[] =>
    matters
      .filter(({ peer }) => !enabled || peer.muted || inView.includes(peer.id))
      .map(({ key }) => key)

  it('shows only what is open and has never been muted or in view', () =>
    holds((moments) => {
      const barred: string[] = []
      for (const { scene, shown } of moments) {
        barred.push(...hushed(scene))
        const allowed = scene.matters.map(({ key }) => key).filter((key) => !barred.includes(key))
        expect(allowed).toEqual(expect.arrayContaining(shown))
      }
    }))

  it('alerts exactly when there is news, and never twice in the quiet time', () =>
    holds((moments) => {
      const told = new Set<string>()
      let last = Number.NEGATIVE_INFINITY
      for (const { now, alert, shown } of moments) {
        expect(alert).toBe(shown.some((key) => !told.has(key)))
        for (const key of shown) told.add(key)
        if (!alert) continue
        expect(now - last).toBeGreaterThanOrEqual(QUIET_MS)
        last = now
      }
    }))

  it('in the end shows all else that is open', () =>
    holds((moments) => {
      const barred = moments.flatMap(({ scene }) => hushed(scene))
      const end = moments.at(-1)
      const due = end?.scene.matters.map(({ key }) => key).filter((key) => !barred.includes(key))
      expect(end?.shown).toEqual(due)
    }))
})
