import { expect, test } from 'vitest'

import { DAY, meter, NOON, rig, said, spent, subject } from './test-index'

test('a request counts once, however often it is read or forked', async () => {
  const early = spent('r1', 100, { at: NOON - DAY })
  const { index, transcripts } = rig({ s1: [early, spent('r2', 5), spent('r2', 20)] })
  await index.follow(subject('s1'))
  transcripts.s1 = [early]
  await index.follow(subject('s1'))
  transcripts.fork = [early, spent('r2', 20), spent('r3', 7)]
  await index.follow(subject('fork', { peer: 'p_b', name: 'web' }))
  expect(index.days(2)).toMatchObject([
    { day: '2026-03-09', name: 'api', input: 100, output: 1, cost: null },
    { day: '2026-03-10', name: 'api', input: 20, output: 1 },
    { day: '2026-03-10', name: 'web', input: 7, output: 1 },
  ])
  expect(index.days(1)).toHaveLength(2)
})

test('a meter is charged for its rises, on the day of their requests', async () => {
  const world = rig({ s1: [] })
  const { index, transcripts } = world
  for (const total of [0.1, 0.3, 0.3, 0.2]) await index.meter(subject('s1'), meter('k1', total))
  transcripts.s1.push(spent('r1', 10, { at: NOON + 1000 }))
  world.now += DAY
  await index.meter(subject('s1'), meter('k1', 0.5))
  await index.meter(subject('s1'), meter('k2', 0.25))
  expect(index.days(2).map(({ cost }) => cost)).toEqual([0.5, 0.25])
})

test('a cost in the transcript takes the place of the meter', async () => {
  const { index, transcripts } = rig({ s1: [] })
  await index.meter(subject('s1'), meter('k', 0.4))
  transcripts.s1.push(spent('r1', 10, { cost: 0.4 }))
  await index.meter(subject('s1'), meter('k', 0.9))
  expect(index.days(1)).toMatchObject([{ cost: 0.4 }])
})

test('the context is that of the current session', async () => {
  const { index, figures } = rig({ s1: [spent('r1', 10), spent('r2', 30)], s2: [] })
  const held = [{ peer: 'p_a', session: 's1', tokens: 30, window: 200 }]
  await index.meter(subject('s1'), meter('k', 0, 200))
  expect(figures().contexts).toEqual(held)
  await index.follow(subject('s2'))
  expect(figures().contexts).toEqual([])
  await index.follow(subject('s1'))
  expect(figures().contexts).toEqual(held)
})

test('a removed peer loses its words, and keeps its usage under its last name', async () => {
  const { index, transcripts, find, database } = rig({ s1: [said('a', 'secret')] })
  await index.follow(subject('s1'))
  transcripts.s1.push(spent('r1', 10))
  await index.forget(subject('s1', { name: 'renamed' }))
  expect(find('secret')).toEqual([])
  expect(database.run('DELETE FROM entries')).toBe(0)
  expect(index.days(1)).toMatchObject([{ name: 'renamed', input: 10 }])
})
