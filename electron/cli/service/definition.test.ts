import { expect, test } from 'vitest'
import { isOurs, launchAgent, systemdUnit } from './definition'

const service = {
  name: 'muster',
  description: 'An engine',
  log: '/h/serve.log',
  argv: ['/my node', '100% "$HOME" <&>'],
  env: { MUSTER_HOME: '/h\\%h' },
}

test('paths stay text in both formats', () => {
  expect(systemdUnit(service)).toContain('ExecStart="/my node" "100%% \\"$$HOME\\" <&>"\n')
  expect(systemdUnit(service)).toContain('Environment="MUSTER_HOME=/h\\\\%%h"\n')
  expect(launchAgent(service)).toContain('<string>100% "$HOME" &lt;&amp;&gt;</string>')
})

test.each([systemdUnit, launchAgent])('a definition is ours until it is edited', (write) => {
  const text = write(service)
  expect([text, `\ufeff${text.replaceAll('\n', '\r\n')}`].map(isOurs)).toEqual([true, true])
  expect([text.replace('my node', 'node'), '[Unit]\n', ''].map(isOurs)).toEqual([
    false,
    false,
    false,
  ])
})
