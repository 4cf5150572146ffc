import { existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { MAX_JOB_BYTES, Task } from '#shared/job'
import { perform } from './tasks'

const workdir = realpathSync(mkdtempSync(join(tmpdir(), 'muster-bench-')))
afterAll(() => rmSync(workdir, { recursive: true }))

async function run(task, readonly = false) {
  let bytes = 0
  const output = ({ length }) => {
    bytes += length
  }
  const bench = { workdir, readonly, output, env: { PATH: '/usr/bin:/bin' } }
  const ending = await perform(Task.parse(task), { ...bench, stop: new AbortController().signal })
  return { ...ending, bytes }
}

test('a read-only worker refuses by itself, whatever the console sends', async () => {
  for (const task of [
    { type: 'command', command: 'touch x' },
    { type: 'write', path: 'x', base64: '' },
  ])
    expect(await run(task, true)).toMatchObject({
      state: 'failed',
      reason: 'its worker is read-only',
    })
  expect(existsSync(join(workdir, 'x'))).toBe(false)
})

test('no path leaves the folder, also by a link to nothing', async () => {
  symlinkSync(`${workdir}-beside`, join(workdir, 'dangling'))
  expect((await run({ type: 'write', path: 'dangling', base64: '' })).reason).toMatch(
    /leads nowhere/,
  )
  expect((await run({ type: 'write', path: `${workdir}-beside`, base64: '' })).reason).toMatch(
    /outside/,
  )
  expect((await run({ type: 'command', command: 'pwd', cwd: '..' })).reason).toMatch(/outside/)
  expect(existsSync(`${workdir}-beside`)).toBe(false)
})

test('a large file is refused, and long output is cut', async () => {
  writeFileSync(join(workdir, 'large'), Buffer.alloc(MAX_JOB_BYTES + 1))
  expect(await run({ type: 'read', path: 'large' })).toMatchObject({ state: 'failed', bytes: 0 })
  expect(await run({ type: 'command', command: 'cat large' })).toEqual({
    state: 'done',
    exit: 0,
    bytes: MAX_JOB_BYTES,
    reason: 'its output past 1 MB is left out',
  })
})
