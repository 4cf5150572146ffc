import { execFileSync } from 'node:child_process'
import { expect, it } from 'vitest'
import { pathWords } from './path-words'

it('leaves an ordinary path as it is', () => {
  expect(pathWords(['/tmp/café/a-1.png'])).toBe('/tmp/café/a-1.png ')
})

it('gives a shell each awkward path as one word', () => {
  const paths = ["/a/it's here", '/a/$(echo x) "b"!', '/a/*;\n`c`\\']
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${pathWords(paths)}`]).toString()
  expect(printed.split('\0').slice(0, -1)).toEqual(paths)
})
