import { expect, test } from 'vitest'
import { MASK, maskedArguments, maskedVariable } from './masking'

test.each([
  ['API_KEY', 'hunter2', '#'],
  ['ANYTHING', 'hunter2', '#'],
  ['DATABASE_URL', 'postgres://a:hunter2@db/x', '#'],
  ['WEBHOOK_ENDPOINT', 'https://a.example/hunter2', '#'],
  ['DEBUG', '1', '1'],
  ['PATH', '/opt/keys/bin:/bin', '/opt/keys/bin:/bin'],
  ['LD_PRELOAD', '/tmp/a.so', '/tmp/a.so'],
  ['NODE_OPTIONS', '--title key --require ./a.js', '--title key --require ./a.js'],
  ['JAVA_OPTS', '-Ddb.password=hunter2 -Xmx1g', '-Ddb.password=# -Xmx1g'],
  ['GIT_SSH_COMMAND', 'key=a;other', 'key=#;other'],
  ['A_BASE_URL', 'https://me:hunter2@a.example/v1?k=hunter2', 'https://#@a.example/v1?#'],
  ['A_BASE_URL', 'https://b.example\\@a.example', 'https://b.example\\@a.example'],
  ['https_proxy', 'me:hunter2@proxy:8080', '#@proxy:8080'],
])('%s=%s shows as %s', (name, value, shown) => {
  expect(maskedVariable(name, value)).toBe(shown.replaceAll('#', MASK))
})

test.each([
  'a.http_headers.Authorization="Bearer hunter2"',
  'a.env={API_KEY = "hunter2"}',
  'a={command="b",env={ANY="hunter2"}}',
  'a.http_headers={X-Any="Basic hunter2"}',
  'Authorization: Basic hunter2',
])('the argument %s is masked', (argument) => {
  expect(maskedArguments([argument])).toEqual([expect.stringMatching(/^[^•]+[=:]•{6}$/)])
  expect(maskedArguments([argument]).join()).not.toContain('hunter2')
})

test('a secret is masked after its flag, in a setting, and anywhere in JSON', () => {
  const json = '{"servers":{"a":{"env":{"ANY":"hunter2"},"args":["--token","hunter2"],"url":"x"}}}'
  const args = [
    '--api-key',
    'hunter2',
    '-c',
    'a.env.API_KEY="hunter2"',
    '--config',
    json,
    '--key-file',
    '/k',
  ]
  const masked = maskedArguments(args)
  expect(masked.join(' ')).not.toContain('hunter2')
  expect(masked.join(' ')).toMatch(/^--api-key .* -c a.env.API_KEY=.*"url":"x".* --key-file \/k$/)
})
