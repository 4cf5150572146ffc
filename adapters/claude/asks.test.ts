import { mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { applyPatch } from 'diff'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { toAsk } from './asks'

const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'muster-asks-')))
afterAll(() => rmSync(cwd, { recursive: true }))

const ask = (tool_name, tool_input, rest = {}) => toAsk({ tool_name, tool_input, cwd, ...rest })

test('whatever else changes a command is shown beside it', () => {
  const input = {
    command: 'make',
    description: 'Build',
    dangerouslyDisableSandbox: true,
    timeout: 5,
  }
  expect(ask('Bash', input, { agent_id: 'x', agent_type: 'Explore' })).toMatchObject({
    content: 'make',
    note: 'Build',
    subagent: 'Explore',
    details: ['dangerouslyDisableSandbox: true', 'timeout: 5'],
  })
})

test('an unknown tool, or a known one with unknown input, is shown whole', () => {
  for (const [tool, input] of [
    ['mcp__db__query', { sql: 'drop table users' }],
    ['Bash', { command: ['rm', '-r', 'x'] }],
  ]) {
    expect(ask(tool, input)).toMatchObject({
      kind: 'tool',
      content: JSON.stringify(input, null, 2),
    })
  }
})

test('the diff of a write, applied to the file, gives what will be written', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'b\n', '\n', '-- c\n', '@@ d\n', 'e'))
    .map((lines) => lines.join(''))
  fc.assert(
    fc.property(text, text, (before, content) => {
      writeFileSync(join(cwd, 'file'), before)
      expect(applyPatch(before, ask('Write', { file_path: 'file', content }).content)).toBe(content)
    }),
    { seed: 7 },
  )
})

test('an edit shows every place that it changes, with its text taken literally', () => {
  writeFileSync(join(cwd, 'twice'), 'x\nx\n')
  const input = { file_path: 'twice', old_string: 'x', new_string: '$&$&', replace_all: true }
  expect(ask('Edit', input).content).toContain('-x\n-x\n+$&$&\n+$&$&')
  expect(ask('Edit', { ...input, old_string: 'absent' }).content).toMatch(
    /-absent\n[\s\S]*\+\$&\$&/,
  )
})

test('a link says where it leads, and a device is not read', () => {
  writeFileSync(join(cwd, 'real'), '')
  symlinkSync('real', join(cwd, 'link'))
  expect(ask('Write', { file_path: 'link', content: 'x' }).details).toEqual([
    `through a link, to ${cwd}/real`,
  ])
  symlinkSync('../elsewhere', join(cwd, 'docs'))
  expect(ask('Write', { file_path: 'docs/new/a.txt', content: 'x' }).details).toEqual([
    `through a link, to ${join(cwd, '../elsewhere/new/a.txt')}`,
  ])
  symlinkSync('loop', join(cwd, 'loop'))
  expect(ask('Write', { file_path: 'loop', content: 'x' }).details[0]).toMatch(/cannot be read/)
  expect(ask('Write', { file_path: '/dev/zero', content: 'x' }).details[0]).toMatch(
    /cannot be read/,
  )
})
