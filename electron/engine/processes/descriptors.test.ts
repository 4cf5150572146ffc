import { spawnSync } from 'node:child_process'
import { expect, it } from 'vitest'
import { withoutInheritedDescriptors } from './descriptors'

it('passes arguments and the exit status through unchanged', () => {
  const script = 'printf "%s|" "$@"; exit 3'
  const command = withoutInheritedDescriptors('/bin/sh', ['-c', script, 'sh', 'a b', '$HOME', ''])
  expect(spawnSync(...command, { encoding: 'utf8' })).toMatchObject({
    stdout: 'a b|$HOME||',
    status: 3,
  })
})

it.runIf(process.platform === 'linux')('closes every descriptor above the standard three', () => {
  const stdio = Array.from({ length: 14 }, () => 'pipe' as const)
  const openIn = (command: [string, string[]]): string[] =>
    spawnSync(...command, { stdio, encoding: 'utf8' })
      .stdout.trim()
      .split('\n')
  const list: [string, string[]] = ['/bin/sh', ['-c', 'ls /proc/$$/fd; :']]
  expect(openIn(list)).toContain('13')
  expect(openIn(withoutInheritedDescriptors(...list))).toEqual(['0', '1', '2'])
})
