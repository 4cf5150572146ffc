import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type DiffLine, diffFiles, linesWithin } from './diff-files'

const linesOf = (diff: string): DiffLine[] => diffFiles(diff).flatMap(({ hunks }) => hunks.flat())

const text = fc
  .array(fc.constantFrom('a\n', 'b\r\n', '\n', '-- c\n', '++ d\n', '@@ -1 +1 @@\n', 'e'), {
    maxLength: 30,
    size: 'max',
  })
  .map((lines) => lines.join(''))

test('in a diff of several files, each number leads to that line of that file', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 3 }), (pairs) => {
      const options = { context: 1, headerOptions: FILE_HEADERS_ONLY }
      const patches = pairs.map(([before, after], index) =>
        createTwoFilesPatch(`f${index}`, `f${index}`, before, after, undefined, undefined, options),
      )
      const files = diffFiles(patches.join(''))
      expect(files.map(({ names }) => names?.after)).toEqual(pairs.map((_, index) => `f${index}`))
      for (const [index, { hunks }] of files.entries()) {
        const [before, after] = pairs[index].map((side) => side.split('\n'))
        for (const line of hunks.flat().filter(({ kind }) => kind !== 'remark')) {
          if (line.kind !== 'added') expect(before[line.before - 1]).toBe(line.text.slice(1))
          if (line.kind !== 'removed') expect(after[line.after - 1]).toBe(line.text.slice(1))
        }
      }
    }),
    { seed: 7 },
  )
})

test('no line of a damaged diff is lost, and each knows where it starts', () => {
  const line = fc.constantFrom('--- a', '+++ b', '@@ -1,2 +3 @@', '@@', '+x', '-y', ' z', 'w')
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const diff = lines.join('\n')
      const read = diffFiles(diff).flatMap(({ names, hunks }) => [
        ...(names ? [`--- ${names.before}`, `+++ ${names.after}`] : []),
        ...hunks.flat().map(({ text }) => text),
      ])
      expect(read).toEqual(lines)
      for (const { text, offset } of linesOf(diff)) expect(diff.startsWith(text, offset)).toBe(true)
    }),
    { seed: 7 },
  )
})

test('changes with no hunk header have no numbers', () => {
  expect(linesOf('+a\n-b')).toMatchObject([
    { kind: 'added', after: null },
    { kind: 'removed', before: null },
  ])
})

test('a limit can fall inside a line', () => {
  expect(linesWithin(linesOf('+one\n+two\n+six'), 7).map(({ text }) => text)).toEqual([
    '+one',
    '+t',
  ])
})
