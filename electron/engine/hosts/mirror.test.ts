import { expect, test } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { TestOffice } from '../mail/test-office'
import { HostLink, Visit } from './host-link'
import { Mirror } from './mirror'

test("a host's frames command nothing, and claim no peer of another machine", async () => {
  const office = new TestOffice()
  const [own, theirs] = ['ada', 'bob'].map((name) =>
    office.fleet.view(office.add(name, DEFAULT_CONFIG).id),
  )
  const asked = []
  let receive = () => {}
  const wire = {
    listen: ({ frame }) => {
      receive = frame
    },
    send(frame) {
      asked.push(frame.name)
      receive({ type: 'result', id: frame.id })
    },
    close() {},
  }
  const link = new HostLink('box', async () => new Visit('box', { link: wire }))
  const mirror = new Mirror({ link, rank: 1, known: [], isTaken: (id) => id === own.id })
  await link.connect()

  receive({ type: 'call', id: 7, name: 'peer.stop', params: { peer: own.id } })
  receive({ type: 'input', peer: own.id, data: new Uint8Array([13]) })
  for (const payload of [own, { ...theirs, name: 'other/bob' }, { ...theirs, host: 'local' }])
    receive({ type: 'event', name: 'peer.changed', payload })
  expect(asked).toEqual(['fleet.subscribe'])
  expect(mirror.peers).toMatchObject([{ id: theirs.id, name: 'box/bob', host: 'box' }])
  link.close()
  office.close()
})
