import { expect, onTestFinished, test, vi } from 'vitest'
import { promptDiff } from './unified-diff'

test("a small edit of a prompt gives a close diff, also where it takes longer than a keystroke's time", () => {
  let now = 0
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 50))
  onTestFinished(() => clock.mockRestore())
  const before = Array.from({ length: 1000 }, (_, line) => `rule ${line}\n`).join('')
  const lines = promptDiff('a.md', before, before.replace('rule 500', 'new')).split('\n')
  expect(lines.filter((line) => /^[-+]\w/.test(line))).toEqual(['-rule 500', '+new'])
})
