import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { LaunchFiles } from './launch-files'
import { Observer } from './observer'

/** What it reports while a slow server has yet to answer. */
function firstWords({ listens }) {
  const dir = mkdtempSync(join(tmpdir(), 'muster-opencode-'))
  const closing = new AbortController()
  onTestFinished(() => {
    closing.abort()
    rmSync(dir, { recursive: true })
  })
  const files = new LaunchFiles(dir)
  mkdirSync(files.notesDir)
  if (listens) files.listener.write({ pid: process.pid })
  const silence = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) }
  const events = []
  const report = (event) => events.push(event)
  const channel = { events: () => silence }
  new Observer({ report, files, channel, closing: closing.signal }).run().catch(() => {})
  return events
}

test('a channel that is only slow is not reported as failed, which would withdraw its requests', () => {
  expect(firstWords({ listens: true })).toEqual([])
  expect(firstWords({ listens: false })).toMatchObject([{ activity: 'unknown' }])
})
