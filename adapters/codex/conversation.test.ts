import { expect, test } from 'vitest'
import { envelope } from '../envelope'
import { Conversation } from './conversation'
import { DENIAL_ID } from './open-requests'
import { OpenedThread } from './protocol'

const HELLO = {
  from: 'owner',
  runtime: 'muster',
  intelligence: 'natural' as const,
  sentAt: 0,
  topic: null,
  answers: null,
  wantsResult: false,
  repliable: true,
  attachments: [],
  body: 'Hello',
}

const prompt = (clientId: string): object => ({
  type: 'userMessage',
  clientId,
  content: [{ text: envelope({ ...HELLO, id: clientId }) }],
})

const reply = { type: 'agentMessage', text: 'Hi' }
const turn = (id: string, ...items: object[]): object => ({ id, status: 'completed', items })

/** What is reported of these turns, newest first. */
function caughtUp(reportedTurn: string, ...data: object[]): object[] {
  const opened = OpenedThread.parse({
    thread: { id: 't', status: { type: 'idle' }, preview: 'Hello', ephemeral: false },
    approvalPolicy: 'on-request',
    approvalsReviewer: 'user',
    sandbox: { type: 'workspaceWrite' },
    initialTurnsPage: { data },
  })
  const events: { type: string }[] = []
  const notes = { reportedTurn, setback: null, timeZone: null }
  new Conversation(opened, notes, (event) => events.push(event))
  return events.filter(({ type }) => !/conversation|leniency/.test(type))
}

test('what was said while no engine ran is reported, and nothing from before', () => {
  const missed = turn('2', prompt('m_2'), { type: 'reasoning' }, prompt(DENIAL_ID), reply)
  expect(caughtUp('1', missed, turn('1', prompt('m_1'), reply))).toEqual([
    { type: 'prompted', text: 'Hello' },
    { type: 'received', message: 'm_2' },
    { type: 'replied', text: 'Hi' },
  ])
})

test("a compaction, the owner's command and the turns before a rewind are no news", () => {
  const command = { type: 'commandExecution', id: 'c', status: 'completed', source: 'userShell' }
  const chores = [turn('4', command), turn('3', { type: 'contextCompaction' })]
  expect(caughtUp('2', ...chores, turn('1', prompt('m_1'), reply))).toEqual([])
})
