import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { shellLine } from '#shared/shell'
import { meterOf, tallied } from './meter'
import { statusLine } from './status-line'

const reading = (session_id, total_cost_usd, total_duration_ms = 0) => ({
  session_id,
  cost: { total_cost_usd, total_duration_ms },
  context_window: { context_window_size: 200_000, used_percentage: 0 },
})

/** What an engine charges for these readings, each with the source of its session's start. */
function charged(...readings) {
  const totals = new Map()
  let tally = null
  for (const [at, [session_id, source, total]] of readings.entries()) {
    tally = tallied(tally, reading(session_id, total), { session_id, source }, at)
    const { key, total: counted } = meterOf(tally).cost
    expect(counted).toBeGreaterThanOrEqual(totals.get(key) ?? 0)
    totals.set(key, counted)
  }
  return [...totals.values()].reduce((sum, total) => sum + total)
}

test('only what is spent in this launch is charged', () => {
  expect(charged(['a', 'startup', 2], ['a', 'compact', 3])).toBe(3)
  expect(charged(['a', 'resume', 10], ['a', 'resume', 12], ['b', 'clear', 1])).toBe(3)
  expect(charged(['a', 'startup', 2], ['b', 'clear', 1], ['a', 'resume', 2])).toBe(3)
  expect(charged(['a', 'startup', 2], ['a', 'startup', 0], ['a', 'startup', 1])).toBe(3)
})

/** Runs the status line as Claude does, for a peer in `shop/web`. */
function statusOf(files) {
  const dir = mkdtempSync(join(tmpdir(), "muster-it's-"))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  for (const name of ['events', 'shop/.git', 'shop/web'])
    mkdirSync(join(dir, name), { recursive: true })
  for (const [name, settings] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true })
    writeFileSync(join(dir, name), JSON.stringify(settings))
  }
  const tap = shellLine(['/bin/sh', join(import.meta.dirname, 'hook.sh'), dir, 'status'])
  const { command } = statusLine(tap, join(dir, 'shop/web'), { HOME: dir })
  return {
    show: (json = reading('a', 0)) =>
      execFileSync('/bin/sh', ['-c', command], { input: JSON.stringify(json), encoding: 'utf8' }),
    spooled: () => readdirSync(join(dir, 'events')).length,
  }
}

const line = (command) => ({ statusLine: { type: 'command', command } })

test("the user's command gets the same input, and a reading is spooled only when it changes", () => {
  const { show, spooled } = statusOf({ '.claude/settings.json': line("cat # it's mine") })
  const input = { ...reading('a', 1), session_name: '$(x) \\n `y` 日本語' }
  expect(JSON.parse(show(input))).toEqual(input)
  show(reading('a', 1, 5000))
  expect(spooled()).toBe(1)
  show(reading('a', 2))
  show(reading('b', 2))
  expect(spooled()).toBe(3)
})

test('the line is the one that Claude would have chosen, or none', () => {
  const files = {}
  expect(statusOf(files).show()).toBe('')
  for (const name of [
    '.claude/settings.json',
    'shop/web/.claude/settings.json',
    'shop/web/.claude/settings.local.json',
    'shop/.claude/settings.local.json',
  ]) {
    files[name] = line(`printf %s ${name}`)
    expect(statusOf(files).show()).toBe(name)
  }
  const off = statusOf({ ...files, '.claude/settings.json': { disableAllHooks: true } })
  expect([off.show(), off.spooled()]).toEqual(['', 1])
})
