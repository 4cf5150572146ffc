import { afterEach, beforeEach, expect, test } from 'vitest'
import { bash, failWith, hold, ScriptedModel, say, sequence, slowly, together } from '.'

let model: ScriptedModel
beforeEach(async () => {
  model = await ScriptedModel.start()
})
afterEach(() => model.close())

const user = (content: unknown) => ({ role: 'user', content })
const toolCall = { role: 'assistant', content: [{ type: 'tool_use', id: 't', name: 'Bash' }] }
const toolResult = user([{ type: 'tool_result', tool_use_id: 't', content: 'no', is_error: true }])

const post = (messages: unknown, stream = false, signal?: AbortSignal) =>
  fetch(`${model.url}/v1/messages?beta=true`, {
    method: 'POST',
    body: JSON.stringify({ model: 'm', tools: [{ name: 'Bash' }], messages, stream }),
    signal,
  })
const content = async (...messages: unknown[]) => (await (await post(messages)).json()).content

test('a sequence moves on with each reply, and records the results', async () => {
  const prompt = user(sequence(bash('true'), say('second')))
  expect(await content(prompt)).toMatchObject([{ name: 'Bash', input: { command: 'true' } }])
  expect(await content(prompt, toolCall, toolResult)).toMatchObject([{ text: 'second' }])
  expect(model.toolResults).toEqual([{ tool: 'Bash', text: 'no', isError: true }])
})

test('a new prompt ends the script before it, and a reminder does not', async () => {
  const reminder = user('<system-reminder>Be brief.</system-reminder>')
  expect(await content(user(failWith(529)), user('hello'))).toMatchObject([{ text: 'OK.' }])
  expect(await content(user(say('scripted')), reminder)).toMatchObject([{ text: 'scripted' }])
})

test('a slow reply arrives word by word', async () => {
  const stream = await (await post([user(slowly('one two three', 3))], true)).text()
  const pieces = [...stream.matchAll(/"text_delta","text":"(.*?)"/g)].map(([, text]) => text)
  expect(pieces).toEqual(['one ', 'two ', 'three'])
})

test('a held reply stays open until it is released or the agent hangs up', async () => {
  const hangUp = new AbortController()
  const kept = await post([user(together(hold('Wait.'), bash('true')))], true)
  await post([user(hold('Wait.'))], true, hangUp.signal)
  await expect.poll(() => model.held).toBe(2)
  hangUp.abort()
  await expect.poll(() => model.held).toBe(1)
  model.release()
  expect(await kept.text()).toMatch(/Wait\..*tool_use.*message_stop/s)
})

test('a damaged directive or request is refused with the cause', async () => {
  const damaged = await post([user('[script:abc]')])
  expect([damaged.status, await damaged.text()]).toEqual([400, expect.stringContaining('damaged')])
  expect(await (await post('not a list')).text()).toContain('messages')
})
