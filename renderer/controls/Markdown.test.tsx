import fc from 'fast-check'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test, vi } from 'vitest'
import { Markdown } from './Markdown'

// The bridge needs a window, and only a click on a link uses it.
vi.mock('../bridge', () => ({}))

const htmlOf = (text: string): string => renderToStaticMarkup(<Markdown text={text} />)
const shown = (text: string): string => htmlOf(text).replace(/<[^>]*>/g, '')

const PIECES = [
  ...['W', '# W', '- W', '1. W', '> W', '**W**', '`W`', '~~W~~', '- [x] W', '    W'],
  ...['<!-- W -->', '<script>W</script>', '<img src=W>', '<details>W', '<?W?>'],
  ...['[W](https://W)', '[W](https://W "W")', '[W](javascript:W)', '[](https://W)', 'www.W.com'],
  ...['![W](https://W)', '[![W](https://W)](https://W)', '[W][r]', '[r]: https://W "W"'],
  ...['[//]: # (W)', '[^n]', '[^n]: W', '```W W\nW\n```', '| W |\n|-|\n| W | W |', 'W@W.com'],
]

test('every word of the source is shown, and nothing is fetched or run', () => {
  const piece = fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(' ', '\n', '\n\n', '\n  '))
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      let count = 0
      const source = pieces
        .flat()
        .join('')
        .replaceAll('W', () => `w${count++}x`)
      const text = shown(source)
      for (let word = 0; word < count; word++) expect(text).toContain(`w${word}x`)
      expect(htmlOf(source)).not.toMatch(/<(img|script|details|link)|<a href="(?!https?:)/)
    }),
    { seed: 7, numRuns: 200 },
  )
})

test('hidden characters are marked wherever they are, also when spelled as entities', () => {
  const html = htmlOf('a&#x202e; `b\u200b` [c\u2066](https://d)\n\n```\u00ad\ne\u001b\n```')
  const marks = [...html.matchAll(/<mark[^>]*>([^<]*)/g)].map((match) => match[1])
  expect(marks).toEqual(['U+202E', 'U+200B', 'U+2066', 'U+00AD', 'U+001B'])
})

test('a byte order mark and CRLF read like a clean text', () => {
  expect(htmlOf('\ufeff# a\r\nb\r\nc\r\n')).toBe(htmlOf('# a\nb\nc\n'))
})

test('a text that is too deep, too long or too thick with marks is shown as its source', () => {
  expect(shown(`${'>'.repeat(200)} **end**`)).toContain('**end**')
  expect(shown(`${'word '.repeat(6000)}**end**`)).toContain('**end**')
  expect(shown(`${'a]'.repeat(2000)} **end**`)).toContain('**end**')
  expect(shown(`${'**a** **b**\n\n'.repeat(250)}**end**`)).not.toContain('*')
})
