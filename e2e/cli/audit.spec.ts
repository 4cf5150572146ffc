import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { bash, sequence } from '../model'
import { addClaude, expectRefusal, started } from './fleet'

const YOLO = ['--approval', 'yolo', '--trust']
const ASK_RULE = { '.claude/settings.json': '{"permissions": {"ask": ["Bash(mkdir:*)"]}}' }

test('the audit says who decided what, outlasts its peer, and can be searched', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(sequence(bash('touch Über'), bash("touch '100%_'"), bash('touch cut-off')))
  await sandbox.json(['allow', (await ada.request()).id])
  await sandbox.json(['deny', (await ada.request()).id, '--reason', 'wrong branch'])
  await ada.request()
  await ada.shows(/cut-off[\s\S]*Do you want/)
  expect((await sandbox.json(['audit'])).at(-1)).toMatchObject({
    ending: 'waiting',
    waitedMs: null,
  })
  await ada.do('interrupt')
  await expect.poll(() => ada.requests()).toEqual([])
  expect(await sandbox.json(['audit', '--peer', 'ada', '--limit', '2'])).toHaveLength(2)
  await ada.do('rm')
  await engine.kill()
  await sandbox.serve()

  const by = { type: 'owner', surface: 'cli' }
  const rows = await sandbox.json(['audit'])
  expect(rows).toMatchObject([
    { peer: 'ada', content: 'touch Über', ending: 'allowed', by },
    { ending: 'denied', decision: { reason: 'wrong branch' }, by },
    { content: 'touch cut-off', ending: 'withdrawn', by: null },
  ])
  for (const row of rows) expect(row.waitedMs).toBe(row.settledAt - row.askedAt)
  const found = async (...flags) =>
    (await sandbox.json(['audit', ...flags])).map(({ ending }) => ending)
  expect(await found('--search', 'üBER ada')).toEqual(['allowed'])
  expect(await found('--search', '%')).toEqual(['denied'])
  expect(await found('--search', 'command line', '--ending', 'denied')).toEqual(['denied'])
  expect(await found('--search', "') OR 1=1 --")).toEqual([])
  expect(await found('--since', '2999-01-01')).toEqual([])
  expect((await sandbox.muster(['audit'])).stdout).toMatch(
    /ada .*denied by you on the command line/,
  )
  expect((await sandbox.muster(['audit', '--since', 'yesterday'])).code).toBe(2)
})

test('the timeout denies, and the model is told why', async ({ sandbox }) => {
  mkdirSync(sandbox.musterHome, { recursive: true, mode: 0o700 })
  writeFileSync(join(sandbox.musterHome, 'settings.json'), '{"denyAfter": 1}')
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(bash('touch unanswered'))
  await expect.poll(() => sandbox.model.toolResults[0]?.text).toContain('Nobody answered in time')
  const [row] = await sandbox.json(['audit'])
  expect(row).toMatchObject({ ending: 'denied', by: { type: 'timeout' } })
  expectRefusal(await sandbox.muster(['allow', row.id]), /already denied by the timeout/)
  expect(existsSync(ada.file('unanswered'))).toBe(false)
})

test('set to say yes, a breaker is allowed and logged, and a policy still asks', async ({
  sandbox,
}) => {
  const user = sandbox.unprivileged()
  await user.serve()
  const ada = await started(
    addClaude(user, 'ada', [...YOLO, '--breakers', 'allow'], { files: ASK_RULE }),
  )
  const remove = `rm -rf ${ada.cwd}`
  await ada.tell(sequence(bash('mkdir kept'), bash(`${remove}; mkdir kept`), bash(remove)))
  for (const content of ['mkdir kept', `${remove}; mkdir kept`]) {
    const request = await ada.request()
    expect(request).toMatchObject({ content, handling: 'owner-only' })
    expect(request.details).toContainEqual(expect.stringContaining('says to ask'))
    expect(existsSync(ada.cwd)).toBe(true)
    await user.json(['deny', request.id])
  }
  await expect.poll(() => existsSync(ada.cwd)).toBe(false)
  const logged = { content: remove, ending: 'allowed', by: { type: 'breaker-setting' } }
  expect((await user.json(['audit'])).at(-1)).toMatchObject(logged)
})
