import { existsSync } from 'node:fs'
import { addClaude, started } from './cli/fleet'
import { windowOf } from './harness/devtools'
import { LONG } from './harness/size'
import { expect, test } from './harness/test'
import { bash, sequence } from './model'

test("a yolo peer's policy prompt and breaker are cards, and the breaker's counts down", async ({
  sandbox,
}) => {
  const user = sandbox.unprivileged()
  user.spawnApp()
  const page = await windowOf(user.musterHome)
  await expect(() => user.json(['ls'])).toPass()
  const files = { '.claude/settings.json': '{"permissions": {"ask": ["Bash(mkdir:*)"]}}' }
  const ada = await started(addClaude(user, 'ada', ['--approval', 'yolo', '--trust'], { files }))
  await ada.tell(sequence(bash('mkdir kept'), bash(`rm -rf ${ada.cwd}`)))
  const cardOf = ({ id }) => page.locator(`[data-request="${id}"]`)

  const policy = await ada.request()
  await expect(cardOf(policy)).toContainText('Only you can answer this')
  await user.json(['deny', policy.id])

  const breaker = await ada.request()
  expect(breaker).toMatchObject({ handling: 'breaker', deadline: { ending: 'expired' } })
  await expect(cardOf(breaker)).toContainText('Dangerous rm')
  await expect(cardOf(breaker)).toContainText(/Expires in \d/)
  const { stdout } = await user.muster(['approvals'])
  expect(stdout).toMatch(/recursive delete.*expires in \d+ s/)

  // Claude's two minutes cannot be shortened.
  if (!LONG) await user.json(['deny', breaker.id])
  await expect.poll(() => sandbox.model.toolResults, { timeout: 180_000 }).toHaveLength(2)
  const ending = LONG ? 'expired' : 'denied'
  await expect.poll(() => user.json(['audit'])).toMatchObject([{}, { ending }])
  await expect(cardOf(breaker)).toHaveCount(0)
  await expect(page.getByRole('region', { name: 'Just decided' })).toContainText(ending)
  expect(existsSync(ada.cwd)).toBe(true)
})
