import { expect, test } from 'vitest'
import { checkArguments } from './arguments'

test.each([
  ['--model=a/b', /model/],
  ['-ma/b', /model/],
  ['--auto', /permissions/],
  ['--dangerouslySkipPermissions', /permissions/],
  ['--agent', /prompt/],
  ['-hc', /conversation/],
  ['--s=ses_1', /conversation/],
  ['--no-port', /channel/],
  ['--hostname=0.0.0.0', /channel/],
  ['--mdns', /channel/],
  ['--pure', /plugin/],
  ['serve', /pane/],
  ['--', /pane/],
])('%s is refused', (argument, reason) => {
  expect(() => checkArguments([argument])).toThrow(reason)
})

test('logging flags pass, with their value', () => {
  expect(() => checkArguments(['--print-logs', '--log-level', 'DEBUG'])).not.toThrow()
})
