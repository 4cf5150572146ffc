import { describe, expect, it } from 'vitest'
import { fileMentions } from './file-mentions'

const found = (text: string): string[] =>
  fileMentions(text).map(({ path, line, column }) => `${path} ${line} ${column}`)

describe('fileMentions', () => {
  it('reads a line and a column', () => {
    expect(fileMentions('at f (src/a.ts:12:3)')).toEqual([
      { path: 'src/a.ts', line: 12, column: 3, start: 6, end: 19 },
    ])
    expect(found('Makefile:7: missing separator')).toEqual(['Makefile 7 1'])
  })

  it('reads bare paths out of sentences', () => {
    expect(found('Write(~/notes/计划.md), then see ../b.txt.')).toEqual([
      '~/notes/计划.md 1 1',
      '../b.txt 1 1',
    ])
  })

  it('passes over words, numbers and URLs', () => {
    expect(found('Done at 12:30 in 1.5 s. See https://example.com/a.ts:12')).toEqual([])
  })
})
