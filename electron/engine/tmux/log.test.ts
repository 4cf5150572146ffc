import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, watch } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { findProgram } from '../environment/programs'
import { LOG_FILE, LOG_ROTATE_BYTES, startLog } from './log'
import { TMUX_ENV } from './server'
import { TMUXES, testPane } from './test-pane'

const LOGGERS = [
  { name: 'Perl', perl: findProgram('perl', TMUX_ENV) },
  { name: 'shell', perl: null },
]

/** A pane with no client, which runs each line that it is told. */
async function logged(binary, perl, prepare = () => {}) {
  const { pane, server, dir } = await testPane(
    binary,
    'stty -echo; while read -r line; do eval "$line"; done',
  )
  await pane.close()
  const own = join(dir, 'own #{x} 100%')
  mkdirSync(own)
  const path = join(own, LOG_FILE)
  prepare(path)
  await server.run(startLog('%0', { dir: own, ended: 'ended' }, perl))
  const files = [`${path}.1`, path]
  const log = () =>
    files.map((file) => (existsSync(file) ? readFileSync(file, 'utf8') : '')).join('')
  const tell = (line) => server.run(['send-keys', '-l', `${line}\n`])
  return { server, own, path, files, log, tell }
}

describe.each(TMUXES)('$version', ({ binary }) => {
  describe.each(LOGGERS)('the $name logger', ({ perl }) => {
    test('is capped, loses nothing at its end, and tells when it ends', async () => {
      const { server, own, files, log, tell } = await logged(binary, perl)
      await tell('seq -f %0200g 35000')
      await expect
        .poll(() => log().slice(-8), { timeout: 60_000, interval: 200 })
        .toBe('035000\r\n')
      for (const file of files)
        expect(statSync(file).size).toBeLessThanOrEqual(LOG_ROTATE_BYTES + 1024 * 1024)
      const numbers = log().trim().split('\r\n').slice(1).map(Number)
      expect(numbers[0]).toBeGreaterThan(2)
      expect(numbers.findIndex((number, index) => number !== numbers[0] + index)).toBe(-1)

      expect(existsSync(join(own, 'ended'))).toBe(false)
      await server.run(['kill-pane'])
      await expect.poll(() => existsSync(join(own, 'ended'))).toBe(true)
    })

    test('goes on after writes have failed', async () => {
      const block = (path) =>
        existsSync('/dev/full') ? symlinkSync('/dev/full', path) : mkdirSync(path)
      const { own, path, log, tell } = await logged(binary, perl, block)
      await tell(`seq -f %050g 6000; touch '${own}/through'`)
      await expect.poll(() => existsSync(join(own, 'through')), { timeout: 60_000 }).toBe(true)
      rmSync(path, { recursive: true })
      await expect.poll(() => tell('echo with room').then(log)).toContain('with room')
    })
  })

  test('output that goes on is written in batches', async () => {
    const { own, log, tell } = await logged(binary, LOGGERS[0].perl)
    let writes = 0
    const watcher = watch(own, () => writes++)
    onTestFinished(() => watcher.close())
    await tell(`perl -e '$| = 1; print("$_ "), select(undef, undef, undef, 0.002) for 1..200'`)
    await expect.poll(log, { timeout: 60_000 }).toContain('199 200 ')
    expect(writes).toBeLessThan(100)
  })
})
