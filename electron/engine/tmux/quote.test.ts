import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Clients } from './clients'
import { literal } from './quote'
import { SCALE, TMUXES, testPane } from './test-pane'

const awkward = fc.string({
  minLength: 1,
  unit: fc.oneof(
    fc.constantFrom(
      ...'"\'\\;#$~{}[]()%-, \n\t\r\x1b',
      '$HOME',
      '#{pid}',
      '##[',
      '\\;',
      '%end 1 1 1',
      '%if',
    ),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
  ),
})

describe.each(TMUXES)('$version', ({ binary }) => {
  async function connect() {
    const { server, dir } = await testPane(binary, 'exec cat')
    const client = new Clients(server, { notification() {}, attached() {}, async unreachable() {} })
    onTestFinished(() => client.close())
    const stored = async () => {
      await client.run(['save-buffer', '-b', 'b', literal(join(dir, 'saved'))])
      return readFileSync(join(dir, 'saved'), 'utf8')
    }
    return { server, client, dir, stored }
  }

  test('any word arrives as it is, in band and in argv', async () => {
    const { server, client, stored } = await connect()
    await fc.assert(
      fc.asyncProperty(awkward, async (word) => {
        await client.run(['set-buffer', '-b', 'b', '--', word])
        expect(await stored()).toBe(word)
        await server.run(['set-buffer', '-b', 'b', '--', `${word}${word}`], ['display', '-p', ''])
        expect(await stored()).toBe(word + word)
      }),
      { seed: 2, numRuns: 100 * SCALE },
    )
  })

  test('a literal is not expanded, and runs nothing', async () => {
    const { client, dir } = await connect()
    const ran = join(dir, 'ran')
    await fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom(...'#[]{}a,', '#{pid}', '#S', `#(touch ${ran})`) }),
        async (text) => {
          const [, [value]] = await client.run(
            ['set', '-F', '@value', `<${literal(text)}>`],
            ['show', '-v', '@value'],
          )
          expect(String(value)).toBe(`<${text}>`)
        },
      ),
      { seed: 3, numRuns: 200 * SCALE },
    )
    expect(existsSync(ran)).toBe(false)
  })

  test('replies stay with their requests after an error', async () => {
    const { client } = await connect()
    const [failed, next] = await Promise.allSettled([
      client.run(
        ['display', '-p', 'one'],
        ['kill-window', '-t', '@99'],
        ['display', '-p', 'never'],
      ),
      client.run(['display', '-p', 'two']),
    ])
    expect(failed.reason.message).toContain('@99')
    expect(String(next.value)).toBe('two')
  })
})
