import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from '../harness/test'
import { addClaude, addCommand, started } from './fleet'
import { toolsOf } from './protocol'

const refused = (words) => ({ refused: expect.stringMatching(words) })

test('the tools act as their peer, and can do no more than it may', async ({ sandbox }) => {
  const engine = await sandbox.serve()
  const cy = await addClaude(sandbox, 'cy')
  await cy.do('stop')
  const ada = await started(addCommand(sandbox, 'ada', 'exec cat'))
  const bob = await started(addCommand(sandbox, 'bob', 'exec cat', ['--role', 'review']))
  const [asAda, asBob] = [toolsOf(ada), toolsOf(bob)]
  const send = (input) => asAda('send_to_peer', { personality: 'bob', message: 'Hi', ...input })

  expect(await asAda('list_peers')).toMatchObject([
    { name: 'owner' },
    { name: 'cy', state: 'stopped' },
    { name: 'ada', you: true },
    { name: 'bob', roles: ['review'], state: 'live' },
  ])

  writeFileSync(ada.file('notes.txt'), 'attached')
  const message = 'é'.repeat(3000)
  const sent = await send({
    personality: '@review, owner',
    message,
    attachments: ['notes.txt'],
    wants_result: true,
    from: 'owner',
  })
  expect(sent.map(({ to }) => to).sort()).toEqual(['bob', 'owner'])
  const [listed] = await asBob('read_mail', { owed: true })
  expect(listed).toMatchObject({ from: 'ada', status: 'queued', truncated: true, result_due: true })
  expect(readFileSync(listed.attachments[0], 'utf8')).toBe('attached')
  expect(await asBob('read_mail', { id: listed.id })).toMatchObject([{ message }])
  expect(
    JSON.stringify(await asBob('read_mail', { id: sent.find(({ to }) => to === 'owner').id })),
  ).not.toContain('é')

  // A call waits for an engine that is on its way back.
  await engine.kill()
  const answering = asBob('send_to_peer', {
    personality: 'ada',
    message: 'Fine',
    answers: listed.id,
  })
  await sandbox.serve()
  expect(await answering).toMatchObject([{ to: 'ada' }])
  expect(await asBob('read_mail', { owed: true })).toEqual([])

  expect(await send({ personality: 'bob, nobody' })).toEqual(refused(/nobody/))
  expect(await send({ message: 'x'.repeat(256 * 1024 + 1) })).toEqual(refused(/over 256 KB/))
  expect(await send({ attachments: Array(21).fill('notes.txt') })).toEqual(refused(/at most 20/))
  const clear = () => asAda('control_peer', { personality: 'cy', control: 'clear' })
  expect(await clear()).toEqual(refused(/cy/))
  expect(await sandbox.json(['mail'])).toHaveLength(3)
  await ada.do('set', '--may-control', 'cy')
  expect(await clear()).toMatchObject([{ to: 'cy', status: 'queued' }])

  await ada.do('stop')
  expect(await send({})).toEqual(refused(/launch has ended/))
})
