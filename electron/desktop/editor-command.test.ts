import { describe, expect, it } from 'vitest'
import { editorArgv } from './editor-command'

const position = { file: '/repo/a.ts', line: 12, column: 3 }

describe('editorArgv', () => {
  it('fills in the position', () => {
    expect(editorArgv('code --goto {file}:{line}:{column}', position, {})).toEqual([
      'code',
      '--goto',
      '/repo/a.ts:12:3',
    ])
  })

  it('keeps an awkward path as one untouched argument', () => {
    const file = `/repo/a b;$(x) "{line}" $&.ts`
    expect(editorArgv('edit {file}', { ...position, file }, {})).toEqual(['edit', file])
  })

  it('reads quotes, variables and ~, and adds a file that was left out', () => {
    expect(editorArgv(`"~/My Apps/edit" $FLAG`, position, { HOME: '/h', FLAG: '-n' })).toEqual([
      '/h/My Apps/edit',
      '-n',
      '/repo/a.ts',
    ])
  })

  it('refuses what needs a shell', () => {
    expect(() => editorArgv('cat {file} | less', position, {})).toThrow(/without a shell/)
  })

  it('never runs the file itself', () => {
    expect(() => editorArgv('{file}', position, {})).toThrow(/must start with a program/)
  })
})
