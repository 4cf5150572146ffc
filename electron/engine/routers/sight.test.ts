import { expect, test } from 'vitest'
import { commands } from '#shared/protocol/commands'
import { events } from '#shared/protocol/events'
import { Hub } from '../server/hub'
import { eventAsSeenBy } from './sight'

async function reachedBy(powers) {
  const hub = new Hub()
  const reached = []
  for (const name of Object.keys(commands)) hub.handle(name, () => {})
  const port = hub.open({ role: 'device', peer: 'p', device: 'd', name: '', powers }, (frame) => {
    if (frame.code !== 'forbidden') reached.push(Object.keys(commands)[frame.id])
  })
  for (const [id, name] of Object.keys(commands).entries())
    await port.receive({ type: 'call', id, name })
  return reached.sort()
}

test('this is all that a device can call, so that a new command opens to none by accident', async () => {
  const always = ['device.list', 'device.revoke', 'engine.info', 'fleet.subscribe']
  const beyond = async (power) =>
    (await reachedBy([power])).filter((name) => !always.includes(name)).join(' ')
  expect(await reachedBy([])).toEqual(always)
  expect(await beyond('approve')).toBe('approval.decide approval.get approval.list')
  expect(await beyond('type')).toBe('mail.parties mail.send pane.paste speech.transcribe')
  expect(await beyond('view')).toBe(
    'approval.get approval.list mail.between mail.correspondences mail.markRead mail.parties mail.unread pane.screen pane.unwatch pane.watch peer.markSeen',
  )
})

test("a router with no power hears of its own mail, and of nobody's words", () => {
  const router = { role: 'router', peer: 'p_self', powers: [] }
  const words = { text: 'SAID', body: 'SAID', task: 'SAID', lastMessage: 'SAID', editor: 'SAID' }
  const heard = (name, payload) => JSON.stringify(eventAsSeenBy(router, name, payload))
  expect(heard('message.changed', { ...words, recipient: 'p_self' })).toContain('SAID')
  expect(heard('peer.changed', { id: 'p_other', task: 'SAID', args: ['SAID'] })).not.toContain(
    'SAID',
  )
  const empty = [
    'peer.removed',
    'keys.dropped',
    'devices.changed',
    'schedules.changed',
    'speech.heard',
  ]
  for (const name of Object.keys(events).filter(
    (one) => ![...empty, 'peer.changed'].includes(one),
  )) {
    const payload = {
      ...words,
      recipient: 'p_other',
      settings: words,
      peers: [],
      approvals: [words],
    }
    expect(heard(name, payload), name).not.toContain('SAID')
  }
})
