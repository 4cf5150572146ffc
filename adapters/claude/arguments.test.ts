import { expect, test } from 'vitest'
import { checkArguments } from './arguments'

test.each([
  '--fallback-model=haiku',
  '--effort',
  '--permission-mode=auto',
  '--allow-dangerously-skip-permissions',
  '--allowedTools',
  '--allowed-tools=Bash',
  '--system-prompt-file',
  '--agent',
  '--settings={}',
  '--bare',
  '-c',
  '-rabc',
  '-p',
])('%s is refused', (argument) => {
  expect(() => checkArguments(['--verbose', argument])).toThrow(argument.split('=')[0])
})

test('arguments that change none of that are let through', () => {
  expect(() =>
    checkArguments(['--verbose', '-n', 'model', '--add-dir', '/x', '--mcp-config=a.json']),
  ).not.toThrow()
})
