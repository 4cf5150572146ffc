import assert from 'node:assert/strict'
import { applyPatch } from 'diff'
import { unifiedDiff } from '#shared/unified-diff'
import { diffFiles } from '../../../renderer/controls/diff-files'
import { distort, mutate, phrase } from '../mutate'
import type { Target } from '../target'

// biome-ignore format: a table of short words
const WORDS = [
  '\n', '\n', '-- a\n', '++ b\n', '--- a\n+++ b\n', '@@ -1,2 +1,2 @@\n', '@@ -', '9', ',', '+',
  '-', '\\ No newline at end of file\n', 'same\n',
]

export const diffs: Target = {
  generate: (dice, large) =>
    distort(
      dice,
      unifiedDiff('a', phrase(dice, WORDS), phrase(dice, WORDS), Infinity),
      WORDS,
      large,
    ),
  check(input, dice) {
    // As a diff that an agent sent: nothing of it is hidden.
    const text = String(input)
    const files = diffFiles(text)
    const shown = files.flatMap(({ names, hunks }) => [
      ...(names ? [`--- ${names.before}`, `+++ ${names.after}`] : []),
      ...hunks.flat().map((line) => line.text),
    ])
    assert.equal(shown.join('\n'), text.replace(/\n$/, ''))

    // As a file that is edited. With no time to spare, the diff takes its other form.
    const [before, after] = [`${text}\n`, `${mutate(dice, text, WORDS)}\n`]
    const diff = unifiedDiff(phrase(dice, WORDS), before, after, dice.pick([-1, 25]))
    const [file, ...forged] = diffFiles(diff)
    assert.deepEqual(forged, [])
    const lines = { before: before.split('\n'), after: after.split('\n') }
    for (const line of file?.hunks.flat() ?? []) {
      for (const side of ['before', 'after'] as const) {
        const number = line[side]
        if (number !== null) assert.equal(lines[side][number - 1], line.text.slice(1))
      }
    }
    const hunks = diff.split('\n').slice(2).join('\n')
    assert.equal(applyPatch(before, hunks, { autoConvertLineEndings: false }), after)
  },
}
