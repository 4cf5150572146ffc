import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { composePrompt } from '#shared/prompt/compose'
import { Fleet } from '../fleet/fleet'
import { Home } from '../home'
import { openDatabase } from '../store/database'
import { PromptEditor } from './editor'
import { Reading } from './reading'
import { PromptStore } from './store'

/** Ada and Bo share the folder `shop`; the global scope is `global`. */
function setting() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'muster-prompt-')))
  onTestFinished(() => fs.rmSync(root, { recursive: true }))
  const at = (name) => join(root, name)
  const database = openDatabase(':memory:')
  const fleet = new Fleet(database, () => {})
  const [ada, bo] = ['ada', 'bo'].map((name) =>
    fleet.add({
      config: { ...DEFAULT_CONFIG, name, runtime: 'command', cwd: at('shop') },
      env: {},
      conversation: null,
    }),
  )
  const facts = { platform: 'p', os_version: 'v', user: 'u', hostname: 'h' }
  const host = { facts, env: {}, userHome: root, globalDir: at('global') }
  const read = async () => new Reading(new Home(root), host, fleet.all())
  const store = new PromptStore(database)
  const editor = new PromptEditor(fleet, store, read)
  const made = (name) => {
    fs.mkdirSync(dirname(at(name)), { recursive: true })
    return at(name)
  }
  /** Previews, and gives the change bound to what it saw. */
  const bound = async (name, change) => {
    const unbound = { path: at(name), base: '', ...change }
    return { ...unbound, base: (await editor.preview(unbound)).disk?.revision ?? null }
  }
  return {
    at,
    ada,
    bo,
    fleet,
    store,
    editor,
    bound,
    put: (name, bytes) => fs.writeFileSync(made(name), bytes),
    link: (name, to) => fs.symlinkSync(at(to), made(name)),
    apply: async (name, change) => editor.apply(await bound(name, change)),
    prompt: async (peer) => composePrompt(await (await read()).sourcesOf(fleet.get(peer))),
    set: (peer, changes) =>
      fleet.update(peer, { config: { ...fleet.get(peer).config, ...changes } }),
    history: (name) => store.versions(at(name)).map(({ id, origin }) => [origin, store.textOf(id)]),
  }
}
const write = (text) => ({ type: 'write', text })

const FORMS = {
  plain: (text) => Buffer.from(text),
  'BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
}

test.each(Object.entries(FORMS))(
  'a %s file composes clean, and keeps its form, mode and link',
  async (_, saved) => {
    const { at, put, link, apply, prompt, ada, bo } = setting()
    put('dotfiles/rules', saved('one é\ntwo\n'))
    fs.chmodSync(at('dotfiles/rules'), 0o660)
    link('global/a.md', 'dotfiles/rules')
    expect((await prompt(ada)).text).toContain('<!-- ~/global/a.md -->\none é\ntwo\n')
    expect(await apply('global/a.md', write('😀\nthree\n'))).toMatchObject({
      conflict: false,
      peers: [ada, bo],
    })
    expect(fs.readFileSync(at('dotfiles/rules'))).toEqual(saved('😀\nthree\n'))
    expect(fs.statSync(at('dotfiles/rules')).mode & 0o777).toBe(0o660)
    expect(fs.lstatSync(at('global/a.md')).isSymbolicLink()).toBe(true)
    expect(fs.readdirSync(at('dotfiles'))).toEqual(['rules'])
  },
)

test.each([
  ['binary', ({ put }) => put('global/a.md', Buffer.of(0x89, 0x50, 0, 0))],
  ['Latin-1', ({ put }) => put('global/a.md', Buffer.from('café au lait', 'latin1'))],
  ['too large', ({ put }) => put('global/a.md', 'x'.repeat(1024 * 1024 + 1))],
  ['a link to nothing', ({ link }) => link('global/a.md', 'gone')],
  [
    'a pipe',
    ({ put, at }) => put('global/b.md', '') ?? execFileSync('mkfifo', [at('global/a.md')]),
  ],
])('a file that is %s is named, never overwritten, and set aside by a delete', async (_, spoil) => {
  const fleet = setting()
  const { at, apply, prompt, ada } = fleet
  spoil(fleet)
  expect((await prompt(ada)).problems).toEqual([expect.stringContaining(at('global/a.md'))])
  await expect(apply('global/a.md', write('x'))).rejects.toThrow(at('global/a.md'))
  await apply('global/a.md', { type: 'delete' })
  expect((await prompt(ada)).problems).toEqual([])
  expect(fs.readdirSync(at('global')).join()).toContain('a.md.damaged-')
})

test('deleting a link that nobody accepted leaves its target unread and in place', async () => {
  const { at, put, link, apply, prompt, history, ada } = setting()
  put('key', 'secret')
  link('shop/.iapeer/a.md', 'key')
  expect((await apply('shop/.iapeer/a.md', { type: 'delete' })).disk?.text).toBe('')
  expect([history('shop/.iapeer/a.md'), (await prompt(ada)).problems]).toEqual([[], []])
  expect(fs.readFileSync(at('key'), 'utf8')).toBe('secret')
})

test("a link out of the peer's folder is neither read nor written until that peer accepts its target", async () => {
  const { at, put, link, apply, prompt, set, ada, bo } = setting()
  put('shop-secrets/a.md', 'secret')
  link('shop/.iapeer', 'shop-secrets')
  expect(await prompt(ada)).toMatchObject({
    text: expect.not.stringContaining('secret'),
    problems: [expect.stringContaining('links out')],
  })
  for (const name of ['a.md', 'new.md'])
    await expect(apply(`shop/.iapeer/${name}`, write('x'))).rejects.toThrow('links out')
  set(ada, { promptLinks: [at('shop-secrets/a.md')] })
  expect(await prompt(ada)).toMatchObject({
    text: expect.stringContaining('\nsecret\n'),
    problems: [],
  })
  expect((await prompt(bo)).problems).toHaveLength(1)
})

test('a folder whose scope is the global one has its files once', async () => {
  const { put, link, prompt, ada } = setting()
  put('global/a.md', 'once')
  link('shop/.iapeer', 'global')
  expect((await prompt(ada)).text.match(/once/g)).toHaveLength(1)
})

test('a move takes the versions, the draft and the switch along, and replaces nothing', async () => {
  const { at, put, apply, set, history, store, fleet, ada, bo } = setting()
  await apply('global/a.md', write('text'))
  store.saveDraft({ path: at('global/a.md'), base: 'r', text: 'draft' })
  set(bo, { promptOff: ['global/a.md'] })
  put('global/taken.md', '')
  await expect(apply('global/a.md', { type: 'move', to: at('global/taken.md') })).rejects.toThrow(
    'exists',
  )
  const to = 'shop/.iapeer/fragments/b.md'
  expect((await apply('global/a.md', { type: 'move', to: at(to) })).peers).toEqual([ada])
  expect(fs.readdirSync(at('global'))).toEqual(['taken.md'])
  expect(history(to)).toEqual([['applied', 'text']])
  expect(store.drafts()).toMatchObject([{ path: at(to), text: 'draft' }])
  expect(fleet.get(bo).config.promptOff).toEqual(['folder/fragments/b.md'])
})

test('a moved file keeps its mode, and an edit in the middle of the move is not lost', async () => {
  const { at, put, apply, store } = setting()
  put('global/a.md', 'mine')
  fs.chmodSync(at('global/a.md'), 0o600)
  await apply('global/a.md', { type: 'move', to: at('global/b.md') })
  expect(fs.statSync(at('global/b.md')).mode & 0o777).toBe(0o600)

  // A version is kept after the revision is checked, and before the file is copied.
  vi.spyOn(store, 'keep').mockImplementationOnce(() => put('global/b.md', 'theirs'))
  const report = await apply('global/b.md', { type: 'move', to: at('global/c.md') })
  expect(report).toMatchObject({ conflict: true, disk: { text: 'theirs' } })
  expect(fs.readdirSync(at('global'))).toEqual(['b.md'])
})

test('the draft of a damaged file goes to its history when the file is deleted', async () => {
  const { at, put, apply, history, store } = setting()
  put('global/a.md', Buffer.of(0))
  store.saveDraft({ path: at('global/a.md'), base: 'r', text: 'draft' })
  await apply('global/a.md', { type: 'delete' })
  expect([store.drafts(), history('global/a.md')]).toEqual([[], [['discarded', 'draft']]])
})

test.each([
  ['elsewhere/a.md', 'x', /not a .md file of a prompt scope/],
  ['global/.hidden.md', 'x', /does not start with a dot/],
  ['global/a.md', 'é'.repeat(600_000), /over 1 MB/],
  ['global/a.md', 'a\0b', /NUL/],
])('%s is refused', async (name, text, cause) => {
  const { at, apply } = setting()
  await expect(apply(name, write(text))).rejects.toThrow(cause)
  expect(fs.existsSync(at(name))).toBe(false)
})

test('whatever happens between preview and apply, no text that was on disk at an apply is lost', async () => {
  const step = fc.record({
    remove: fc.boolean(),
    outside: fc.constantFrom(null, 'before', 'between'),
  })
  const holds = async (steps) => {
    const { at, put, bound, editor, history } = setting()
    const onDisk = () =>
      fs.existsSync(at('global/a.md')) ? fs.readFileSync(at('global/a.md'), 'utf8') : null
    for (const [index, { remove, outside }] of steps.entries()) {
      if (outside === 'before') put('global/a.md', `theirs ${index}`)
      const deleting = remove && onDisk() !== null
      const change = await bound(
        'global/a.md',
        deleting ? { type: 'delete' } : write(`mine ${index}`),
      )
      if (outside === 'between') put('global/a.md', `theirs ${index}`)
      const before = onDisk()
      const { conflict, disk } = await editor.apply(change)
      expect([conflict, disk?.text ?? null]).toEqual([outside === 'between', before])
      expect(onDisk()).toBe(conflict ? before : deleting ? null : `mine ${index}`)
      if (!conflict && before)
        expect(history('global/a.md').map(([, text]) => text)).toContain(before)
    }
  }
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 6 }), holds), {
    seed: 4,
    numRuns: 25,
  })
})
