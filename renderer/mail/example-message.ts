import type { Message } from '#shared/message'

/** A queued message for unit tests. The parties' ids are their names. */
export function exampleMessage(from: string, to: string, changes: Partial<Message> = {}): Message {
  return {
    id: `${from} to ${to}`,
    batch: 'batch',
    from,
    to,
    sender: from,
    recipient: to,
    topic: null,
    body: 'Hello',
    attachments: [],
    control: null,
    status: 'queued',
    reason: null,
    attempts: 0,
    wantsResult: false,
    answers: null,
    answeredBy: null,
    sentAt: 0,
    deliveredAt: null,
    ...changes,
  }
}
