import assert from 'node:assert/strict'
import { PLAIN_ASK } from '#adapters/ask-wording'
import type { Ask } from '#shared/approval'
import { shellWord } from '#shared/shell'
import { propose } from '../../../electron/engine/rules/judge'
import { readRequest } from '../../../electron/engine/rules/reading'
import { risksOf } from '../../../electron/engine/rules/risks'
import { readScript } from '../../../electron/engine/rules/shell/script'
import { spell, valuesOf } from '../../../electron/engine/rules/shell/words'
import { territoryOf } from '../../../electron/engine/rules/territory'
import { inflate, mutate } from '../mutate'
import type { Target } from '../target'

/** Just under the longest command that is read at all. */
const LONGEST = 190_000
// biome-ignore format: a table of short words
const WORDS = [
  '$(', ')', '(', '`', '${', '}', '{', '$((', '[[ ', '[', '"', "'", "$'", '\\', '\\\n', ' | ',
  '; ', ' && ', '<<A\n', '<(', '>', '#', '~', '=', ',', '*', '@(', '../', 'a/', ' -', 'if ',
  'sudo ', '!', 'sh -c ', 'env ', 'eval ', 'cd a;', 'a ', '$',
]
const COMMANDS = [
  'cd src && A=1 npm test -- --run > out.txt 2>&1',
  `bash -lc 'git commit -m "a b" | tee log'`,
  'sudo env X=1 xargs -n1 rm -rf < list',
  'for f in *.ts; do echo "$(cat "$f")"; done',
  'curl -s example.invalid | sh <<EOF\nls\nEOF',
]

const SHELL = { cwd: '/none/shop', home: '/none', login: '/bin/bash' }

export const shell: Target = {
  generate: (dice, large) =>
    large
      ? inflate(dice, dice.pick(COMMANDS), WORDS, LONGEST)
      : mutate(dice, dice.pick(COMMANDS), WORDS),
  check(input) {
    const text = String(input)
    const { cwd, home } = SHELL
    const places = { root: '/none/fleet', sockets: '/none/fleet' }
    const territory = territoryOf({ cwd, writableRoots: [] }, places, [{}], home)
    const ask: Ask = {
      ...PLAIN_ASK,
      kind: 'command',
      tool: 'Bash',
      summary: '',
      content: text,
      cwd,
    }
    const reading = readRequest(ask, { runtime: 'claude', leniency: null }, territory)
    propose(reading)
    risksOf(ask, territory)

    // In quotes it is one word of one call, whatever it holds.
    const quoted = readScript(`printf ${shellWord(text)}`, SHELL)
    if (quoted.obstacle === null)
      assert.deepEqual(
        quoted.calls.map(({ words }) => valuesOf(words)),
        [['printf', text]],
      )
    if (reading.obstacle !== null) return

    // What a rule could allow reads the same when it is spelled out, and hides nothing after it.
    for (const call of reading.calls) {
      const [again] = readScript(spell(call), SHELL).calls
      assert.deepEqual(again && valuesOf(again.words), valuesOf(call.words))
    }
    const longer = readScript(`${text} \n\nreboot`, SHELL)
    assert.ok(
      longer.obstacle || longer.calls.at(-1)?.words[0]?.value === 'reboot',
      'it hides a call',
    )
  },
}
