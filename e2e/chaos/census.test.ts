import { expect, test } from 'vitest'
import { classify, leftovers, quotaOf } from './census'

const CLIENT = '/usr/bin/tmux -S /run/p_1.sock -N -C attach -t =peer'
const ROOTS = new Map([
  [10, 'window'],
  [20, 'ada'],
])
const AT_REST = [
  [10, 1, '/opt/electron --no-sandbox /app'],
  [11, 10, '/opt/electron --type=zygote'],
  [12, 11, '/opt/electron --type=renderer'],
  [13, 10, CLIENT],
  [14, 13, `/bin/sh -c (read) sh ${CLIENT}`],
  [15, 10, CLIENT],
  [20, 1, '/usr/bin/tmux -S /run/p_1.sock start-server'],
  [21, 20, '/bin/claude --resume'],
]

const count = (rows) =>
  classify(
    rows.map(([pid, parent, command]) => ({ pid, parent, command })),
    ROOTS,
  )
const beside = (...rows) => leftovers(count([...AT_REST, ...rows]), quotaOf(count(AT_REST), 1))

test('a fleet at rest has no leftovers', () => {
  expect(beside()).toEqual([])
})

test.each([
  ['an orphaned client', [30, 1, CLIENT], /30 belongs to nobody/],
  ['the agent of an earlier launch', [30, 1, '/bin/claude'], /30 belongs to nobody/],
  ['a third client', [30, 10, CLIENT], /3 of "window: tmux client" run, and 2 should/],
  ['a second page', [30, 11, '/opt/electron --type=renderer'], /2 of "window: renderer"/],
  ['a second agent', [30, 20, '/bin/claude'], /2 of "ada: claude"/],
  ['a hook that still waits', [30, 21, '/usr/bin/curl -sf'], /1 of "ada: curl" run, and 0 should/],
])('%s is a leftover', (_, row, words) => {
  expect(beside(row)).toEqual([expect.stringMatching(words)])
})
