import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { addCommand, started } from './fleet'

test('a report for a bug tells of the fleet and the logs, and has no secret', async ({
  sandbox,
}) => {
  const report = async () => {
    const env = { DEPLOY_TOKEN: 'marmalade-harbour' }
    const { code, stdout } = await sandbox.muster(['doctor', '--report'], { env })
    expect(code).toBe(0)
    return stdout
  }
  expect(JSON.parse(await report())).toMatchObject({ checks: expect.any(Array), peers: null })

  await sandbox.serve()
  writeFileSync(join(sandbox.home, 'env'), 'DATABASE=walnut-canyon\n')
  const flags = ['--env-file', join(sandbox.home, 'env')]
  const box = await started(addCommand(sandbox, 'box', 'echo on-its-screen; cat', flags))
  const failing = await addCommand(sandbox, 'failing', 'echo on-its-screen; exit 1')
  await failing.run('start')
  await failing.becomes({ state: 'failed' })
  await box.send('in-a-message')
  const owner = readFileSync(join(sandbox.musterHome, 'run', 'owner.token'), 'utf8').trim()
  const logged = [
    'marmalade-harbour',
    'sk-ant-api03-0123456789abcdef',
    'hunter2',
    'opal-river',
    owner,
  ]
  writeFileSync(
    join(sandbox.musterHome, 'serve.log'),
    `Cannot read ${sandbox.home}/notes: ${logged[0]} ${logged[1]}\nhttps://me:hunter2@example.invalid/ Authorization: Basic opal-river ${owner}\n`,
  )

  const text = await report()
  expect(JSON.parse(text)).toMatchObject({
    peers: [
      { name: 'box', runtime: 'command', state: 'live' },
      { detail: 'It exited with status 1.' },
    ],
    logs: {
      'serve.log': [
        expect.stringContaining('Cannot read ~/notes'),
        expect.stringContaining('example.invalid'),
      ],
    },
  })
  for (const secret of [...logged, 'walnut-canyon', 'on-its-screen', 'in-a-message', sandbox.home])
    expect(text).not.toContain(secret)
})
