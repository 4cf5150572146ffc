import { expect, onTestFinished, test, vi } from 'vitest'
import { readPermissionDialog, showsCommand } from './permission-dialog'
import { commandToRead, followDialog, vet } from './vetting'

const recorded = import.meta.glob('./fixtures/*.ansi', {
  query: '?raw',
  import: 'default',
  eager: true,
})
const call = (command, fields = {}) => ({
  tool_name: 'Bash',
  tool_input: { command },
  cwd: '/',
  permission_suggestions: [{}],
  ...fields,
})
const yolo = { permission_mode: 'bypassPermissions' }
const divider = '╌'.repeat(40)
const dialog = (command, ...remarks) =>
  readPermissionDialog(
    [
      divider,
      ...command.map((row) => ` ${row}`),
      divider,
      ...remarks,
      ' Do you want to proceed?',
    ].join('\n'),
  )
const RM = ' │ Dangerous rm operation on working directory or its ancestor: /srv'
const ASK_RULE = ' Rule Bash(git push:*) from managed settings says to ask.'

test('the breaker is known by its dialog, and ends when that says', () => {
  const command = 'rm -rf /srv/demo/project/scratch'
  const shown = readPermissionDialog(recorded['./fixtures/modal-dangerous-rm.ansi'])
  expect([command, `make; ${command}`].map((text) => showsCommand(shown, text))).toEqual([
    true,
    false,
  ])
  expect(vet(call(command, yolo), shown, 1000)).toEqual({
    handling: 'breaker',
    expiresAt: 119_000,
    details: [expect.stringMatching(/^Claude: Dangerous rm operation on .*scratch$/)],
  })
})

test.each(['ready-manual', 'boot-trust', 'modal-ask-user-question'])(
  '%s asks for no command',
  (name) => {
    expect(readPermissionDialog(recorded[`./fixtures/${name}.ansi`])).toBeNull()
  },
)

test.each([
  ['a simple command', call('make'), null, 'usual'],
  ['a compound of ordinary parts', call('a && b'), dialog(['a && b']), 'usual'],
  ['a compound that is not on screen', call('a && b'), null, 'owner-only'],
  ['a compound with a part under policy', call('a; b'), dialog(['a; b'], ASK_RULE), 'owner-only'],
  [
    'one with no suggestion',
    call('a', { permission_suggestions: [] }),
    dialog(['a']),
    'owner-only',
  ],
  ["a yolo peer's", call('a', yolo), dialog(['a']), 'owner-only'],
  ['a breaker under policy too', call('a', yolo), dialog(['a'], RM, ASK_RULE), 'owner-only'],
  ['a breaker whose reason wraps', call('a', yolo), dialog(['a'], RM, ' │ /more'), 'breaker'],
  ['a command that draws a breaker', call('a', yolo), dialog([divider, RM.trim()]), 'owner-only'],
])('%s', (_, asked, shown, handling) => {
  expect(vet(asked, shown, 0).handling).toBe(handling)
})

test('only a doubtful command waits for its dialog', () => {
  const write = { ...call(''), tool_name: 'Write', permission_suggestions: undefined }
  expect([call('make'), call('a | b'), write].map(commandToRead)).toEqual([null, 'a | b', null])
  expect(vet(write, null, 0).handling).toBe('owner-only')
})

test('a dialog that is drawn late is still read, once', async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  let screen = ''
  let drawn = null
  const onOutput = (listener) => {
    drawn = listener
    return () => {}
  }
  const told = []
  followDialog(
    { screen: async () => screen, onOutput },
    'rm -rf /srv/demo/project/scratch',
    (shown) => told.push(shown),
  )
  await vi.advanceTimersByTimeAsync(5000)
  screen = recorded['./fixtures/modal-dangerous-rm.ansi']
  await Promise.all([drawn(), drawn()])
  expect(told).toMatchObject([null, { secondsLeft: 118 }])
})
