import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { isOnRecord } from './record-search'

const RECORDED = join(import.meta.dirname, 'fixtures', 'home')
const THREAD = '01a2ada1-3b13-76f3-a935-9ff5ba809308'

test.each([
  ['one that a limit met', THREAD, 'm_02', true],
  ['one that was rewound', '01a2ada1-4350-7622-9c2e-a34e4f580432', 'm_03', true],
  ['one in the legacy format', '01a2ada1-4c9a-7f13-8acd-3baa2acdb8a4', 'm_04', true],
  ["another thread's", THREAD, 'm_04', false],
  ['the start of an id', THREAD, 'm_0', false],
  ['a thread with no rollout', '01a2ada1-0000-7000-8000-000000000000', 'm_02', null],
])('a search for %s', async (_, thread, id, found) => {
  expect(await isOnRecord(RECORDED, thread, id)).toBe(found)
})

test("the model's copy of a message counts, but not one that is quoted or that a tool read", async () => {
  const home = mkdtempSync(join(tmpdir(), 'muster-record-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const wrap = (id, body) => `<iap from="ada" id="${id}">\nReply.\n<msg>${body}</msg>\n</iap>`
  const text = wrap('m_1', `<![CDATA[${wrap('m_2', 'Quoted')}]]>`)
  const lines = [
    { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
    { type: 'function_call_output', call_id: 'c', output: wrap('m_3', 'Read') },
  ].map((payload) => JSON.stringify({ timestamp: new Date(), type: 'response_item', payload }))
  mkdirSync(join(home, 'archived_sessions'))
  const name = `rollout-2026-12-25T14-35-54-${THREAD}.jsonl`
  writeFileSync(join(home, 'archived_sessions', name), `${lines.join('\n')}\n{"cut`)
  const found = await Promise.all(['m_1', 'm_2', 'm_3'].map((id) => isOnRecord(home, THREAD, id)))
  expect(found).toEqual([true, false, false])
})
