import { expect, test } from 'vitest'
import { suggestName } from '#shared/names'
import type { Runtime } from '#shared/runtime'
import { examplePeer } from '../peers/example-peer'
import { changesBetween, type Draft, draftOf, EMPTY_DRAFT, readDraft } from './draft'

const HOME = '/home/me'
const program: Runtime = {
  id: 'program',
  label: 'Program',
  kind: 'program',
  settings: [],
  models: [],
  efforts: [],
  controls: [],
  yoloRefusal: null,
}
const agent: Runtime = {
  ...program,
  kind: 'agent',
  settings: ['approval', 'model', 'disallowedTools', 'writableRoots'],
}
const draft: Draft = { ...EMPTY_DRAFT, name: 'api', cwd: '~/shop' }

test('settings that a runtime lacks are dropped', () => {
  const typed: Draft = { ...draft, program: 'top', approval: 'yolo', model: '-x', task: 'Hello' }
  expect(readDraft(typed, program, HOME)).toMatchObject({
    config: { cwd: '/home/me/shop', args: ['top'], approval: 'gated', model: null },
    task: undefined,
  })
  expect(readDraft(typed, program, HOME).problems).toEqual({})
})

test('each problem is reported at its own field', () => {
  const typed = { ...draft, name: 'A B', cwd: 'shop', model: '-x', args: 'a | b', envFile: '.env' }
  expect(Object.keys(readDraft(typed, agent, HOME).problems).sort()).toEqual([
    'args',
    'cwd',
    'envFile',
    'model',
    'name',
  ])
  expect(readDraft(draft, program, HOME).problems).toEqual({ program: 'Give the program to run.' })
})

test('a peer that is edited and saved untouched keeps its settings', () => {
  const peer = examplePeer('api', {
    cwd: '/home/me/shop',
    model: 'large',
    roles: ['backend', 'on-call'],
    mayControl: ['p_0123456789ab'],
    presence: 'ephemeral',
    failover: 'second',
    disallowedTools: ['Run(git push, *)', 'Fetch'],
    writableRoots: ['/home/me/.cache', '/srv/my data'],
    args: ['--add-dir', '/my files', '$literal'],
  })
  expect(peer).toMatchObject(readDraft(draftOf(peer, HOME), agent, HOME).config)
})

test('an edit changes only what was touched, even where the form cannot show a setting', () => {
  const before = draftOf(examplePeer('api', { effort: 'high', mailNotice: true }), HOME)
  const after = { ...before, roles: '@qa, backend qa,' }
  const read = (typed: Draft) => readDraft(typed, agent, HOME).config
  expect(changesBetween(read(before), read(after))).toEqual({ roles: ['qa', 'backend'] })
})

test('presence, notice and failover are kept only where they can apply', () => {
  const typed: Draft = { ...draft, presence: 'ephemeral', mailNotice: true, failover: 'second' }
  expect(readDraft(typed, program, HOME).config).toMatchObject({
    presence: 'on-demand',
    mailNotice: true,
    failover: null,
  })
  expect(readDraft(typed, { ...agent, id: 'second' }, HOME).config).toMatchObject({
    presence: 'ephemeral',
    mailNotice: false,
    failover: null,
  })
  expect(readDraft({ ...draft, roles: 'all' }, agent, HOME).problems).toEqual({
    roles: '"all" is reserved.',
  })
})

test.each([
  ['/src/My Shop/', [], 'my-shop'],
  ['/src/shop', ['shop', 'shop-2'], 'shop-3'],
  ['/src/2024', [], 'peer'],
  ['/src/muster', [], 'peer'],
  ['', [], 'peer'],
])('the folder %j, beside %j, suggests %s', (folder, taken, name) => {
  expect(suggestName(folder, taken)).toBe(name)
})
