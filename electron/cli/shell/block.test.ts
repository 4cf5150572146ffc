import fc from 'fast-check'
import { expect, test } from 'vitest'
import { blockFor, findBlock, withBlock } from './block'

const block = blockFor(['claude'], ['/opt/nodé', '--', "/opt/it's/cli.js"])
const older = blockFor(['claude'], ['muster'])
const lines = fc
  .array(fc.string({ unit: 'binary-ascii' }))
  .map((all) => all.map((line) => `${line}\n`).join(''))
const put = (rc, text) => withBlock(rc, findBlock(rc, block), text)

test('a block is replaced or taken out where it stands, and nothing around it changes', () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const rc = put(before, older) + after
      expect(findBlock(rc, block).state).toBe('outdated')
      expect(put(rc, block)).toBe(before + block + after)
      expect(findBlock(put(rc, block), block).state).toBe('current')
      expect(put(rc, '')).toBe(before + after)
    }),
    { seed: 7 },
  )
})

test('a block with any character changed, or a second one, counts as edited', () => {
  for (let at = 0; at < block.length; at++)
    expect(findBlock(`${block.slice(0, at)}~${block.slice(at + 1)}`, block).state).toBe('edited')
  expect(findBlock(block + block, block).state).toBe('edited')
})

test('a change of line ends is no edit, and a last line gets its end', () => {
  expect(findBlock(block.replaceAll('\n', '\r\n'), block).state).toBe('outdated')
  expect(put('alias a=b', block)).toBe(`alias a=b\n${block}`)
})

test('a block looks for the command that it calls, and calls it whole', () => {
  const byNode = blockFor(['claude'], ['/bin/node', '--', '/opt/cli.js'])
  expect(byNode).toContain("[ -x '/bin/node' ] && [ -f '/opt/cli.js' ]")
  expect(byNode).toContain("'/bin/node' '--' '/opt/cli.js' launch")
  const packaged = blockFor(['claude'], ['/my apps/muster'])
  expect(packaged).toContain("command -v '/my apps/muster')")
  expect(packaged).toContain("'/my apps/muster' launch")
  expect(older).toContain(' muster launch "$1"')
})
