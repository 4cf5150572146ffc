import { expect, test } from 'vitest'
import { parsePs } from './table'
import { selectTree } from './tree'

const info = (pid, fields) => ({
  pid,
  parent: 1,
  leader: pid,
  started: 'then',
  peer: null,
  ...fields,
})

test('a tree is the marked processes, all below them, and none with a reused pid', () => {
  const table = [
    info(13, { parent: 12 }),
    info(10, { peer: 'p_a' }),
    info(12, { parent: 10 }),
    info(14, { leader: 12 }),
    info(15),
    info(20, { peer: 'p_b' }),
    info(21, { started: 'later' }),
    info(process.pid, { peer: 'p_a' }),
  ]
  expect(selectTree(table, 'p_a', [info(15), info(21)]).map(({ pid }) => pid)).toEqual([
    13, 10, 12, 14, 15,
  ])
})

test('the listing of a BSD ps gives marks and leaves out zombies', () => {
  const listing = [
    '  501     1   501 Ss   Mon Mar  2 09:05:01 2026     tmux -S x MUSTER_PEER_ID=p_0a LANG=C',
    '  502   501   502 Z+   Mon Mar  2 09:05:02 2026     (sh)',
    '12345   501   502 R+   Tue Mar 10 19:05:02 2026     vi NOT_MUSTER_PEER_ID=p_0a',
  ]
  expect(parsePs(listing.join('\n'))).toEqual([
    { pid: 501, parent: 1, leader: 501, started: 'Mon Mar  2 09:05:01 2026', peer: 'p_0a' },
    { pid: 12345, parent: 501, leader: 502, started: 'Tue Mar 10 19:05:02 2026', peer: null },
  ])
})
