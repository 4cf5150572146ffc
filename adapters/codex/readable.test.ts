import { expect, test } from 'vitest'
import { readableCall, readableResult } from './readable'

test.each([
  [
    'const r = await tools.exec_command({cmd: "grep \\")\\" a", workdir: dir(1)}); text(r.output)',
    'exec_command',
    'grep ")" a',
  ],
  [
    '// Don\'t wait.\nawait Promise.all([tools.exec_command({cmd:"ls"}), tools.exec_command({cmd:"echo tools.x()"})])',
    'exec_command',
    'ls\necho tools.x()',
  ],
  [
    'await tools.exec_command({cmd: "make"}); await tools.mcp__muster__list_peers({})',
    'exec',
    'exec_command: make\nmuster.list_peers: {}',
  ],
])('the script %s reads as its calls', (script, tool, text) => {
  expect(readableCall('exec', script)).toEqual({ tool, text })
})

test.each([
  'text(6 * 7)',
  'for (const cmd of all) await tools.exec_command({cmd})',
  'await tools.exec_command({cmd: "rm " + path})',
  'await tools.exec_command({cmd: "ls"}); await tools.apply_patch(patch)',
])('the script %s, whose calls are not spelled out, stays whole', (script) => {
  expect(readableCall('exec', script)).toEqual({ tool: 'exec', text: script })
})

test.each([
  [
    ['Script failed\nWall time 0.1 seconds\nOutput:\n', 'No such tool'],
    'No such tool\nScript failed',
  ],
  [['Chunk ID: 1\nProcess exited with code 0\nOutput:\nWall time: 3\n'], 'Wall time: 3'],
  [['{"content":"of a file"}'], '{"content":"of a file"}'],
])('the result %j keeps what is not routine', (parts, text) => {
  expect(readableResult(parts)).toBe(text)
})
