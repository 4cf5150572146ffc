import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Observer as ClaudeObserver } from './claude/observer'
import { Observer as OpenCodeObserver } from './opencode/observer'

vi.mock('node:fs', async (original) => ({
  ...(await original()),
  watch() {
    throw new Error('ENOSPC: System limit for number of file watchers reached')
  },
}))

const PATIENTLY = { timeout: 10_000 }
const pane = { screen: async () => '', onOutput: () => () => {} }

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'muster-watch-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  return dir
}

test("with no watch left, Claude's hooks and its status are followed", async () => {
  const dir = scratch()
  for (const name of ['events', 'asks']) mkdirSync(join(dir, name))
  const observer = new ClaudeObserver({ dir, pane, report() {} })
  onTestFinished(() => observer.close())
  const write = (path, json) => writeFileSync(join(dir, path), JSON.stringify(json))
  write('events/1.1', {
    hook_event_name: 'SessionStart',
    source: 'startup',
    session_id: 's',
    transcript_path: join(dir, 'projects/p/s.jsonl'),
    cwd: dir,
  })
  await expect.poll(() => observer.start, PATIENTLY).not.toBeNull()
  for (const [status, activity] of Object.entries({ busy: 'working', idle: 'idle' })) {
    const statusUpdatedAt = Date.now()
    write('sessions/1.json', { pid: process.pid, sessionId: 's', status, statusUpdatedAt })
    await expect.poll(() => observer.activity, PATIENTLY).toBe(activity)
  }
})

test("with no watch left, the notes of OpenCode's plugin are followed", async () => {
  const notesDir = scratch()
  const closing = new AbortController()
  onTestFinished(() => closing.abort())
  const files = {
    notesDir,
    listener: { read: () => null },
    whereabouts: { read: () => ({ session: 's', prompted: false }) },
  }
  const observer = new OpenCodeObserver({ files, closing: closing.signal, report() {} })
  observer.run().catch(() => {})
  writeFileSync(join(notesDir, 'note'), '')
  await expect.poll(() => observer.whereabouts?.session, PATIENTLY).toBe('s')
})

test('a launch whose folder has gone is still refused', () => {
  const dir = join(scratch(), 'gone')
  expect(() => new ClaudeObserver({ dir, pane, report() {} })).toThrow(/ENOENT/)
})
