import { expect, test } from 'vitest'
import { envelope } from '../envelope'
import { Conversation } from './conversation'
import { DENIAL_ID } from './open-requests'
import { OpenedThread } from './protocol'

const HELLO = {
  ...{ from: 'owner', runtime: 'muster', intelligence: 'natural' as const, sentAt: 0 },
  ...{ topic: null, answers: null, wantsResult: false, repliable: true },
  ...{ attachments: [], body: 'Hello' },
}

const prompt = (clientId: string): object => ({
  type: 'userMessage',
  clientId,
  content: [{ text: envelope({ ...HELLO, id: clientId }) }],
})

test('what was said while no engine ran is reported, and nothing from before', () => {
  const turn = (id: string, ...items: object[]): object => ({ id, status: 'completed', items })
  const reply = { type: 'agentMessage', text: 'Hi' }
  const opened = OpenedThread.parse({
    thread: { id: 't', status: { type: 'idle' }, preview: 'Hello', ephemeral: false },
    ...{ approvalPolicy: 'on-request', approvalsReviewer: 'user' },
    sandbox: { type: 'workspaceWrite' },
    initialTurnsPage: {
      data: [
        turn('missed', prompt('m_2'), { type: 'reasoning' }, prompt(DENIAL_ID), reply),
        turn('reported', prompt('m_1'), reply),
      ],
    },
  })
  const events: { type: string }[] = []
  new Conversation(opened, 'reported', (event) => events.push(event))
  expect(events.filter(({ type }) => !/conversation|leniency/.test(type))).toEqual([
    { type: 'prompted', text: 'Hello' },
    { type: 'received', message: 'm_2' },
    { type: 'replied', text: 'Hi' },
  ])
})
