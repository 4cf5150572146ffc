import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeText } from '../files/text'
import { parseEnvFile } from './env-file'

const parse = (text) => parseEnvFile(text, 'peer.env')

test('nothing is expanded, one pair of quotes goes, and the last duplicate wins', () => {
  const lines = [
    '# note',
    '',
    'export A=$HOME',
    'B = "two words" # why',
    `C='"q"'`,
    'D=a=b#c  # why',
    'E=',
    'F=1',
    'F=2',
  ]
  expect(parse(lines.join('\n'))).toEqual({
    A: '$HOME',
    B: 'two words',
    C: '"q"',
    D: 'a=b#c',
    E: '',
    F: '2',
  })
})

test.each(['hunter2', '1X=hunter2', 'KEY="hunter2'])(
  '%s is refused by line, and not quoted back',
  (line) => {
    expect(() => parse(`A=1\n${line}`)).toThrow(/^Line 2 of peer.env (?!.*hunter2)/)
  },
)

test('any variables survive any way of saving them', () => {
  const variables = fc.dictionary(
    fc.stringMatching(/^[A-Z]\w{0,8}$/),
    fc.stringMatching(/^[a-z$`\\é日 =#]*$/),
    { noNullPrototype: true },
  )
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  ]
  fc.assert(
    fc.property(
      variables,
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom(...encodings),
      (env, end, encode) => {
        const text = Object.entries(env)
          .map(([name, value]) => `${name}="${value}"`)
          .join(end)
        expect(parse(decodeText(encode(text), 'peer.env'))).toEqual(env)
      },
    ),
    { seed: 11 },
  )
})
