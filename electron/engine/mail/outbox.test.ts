import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterEach, expect, test } from 'vitest'
import { stubOf } from '#shared/parcel'
import { TestOffice } from './test-office'

const made = []
afterEach(() => {
  for (const { office, root } of made.splice(0)) {
    office.close()
    rmSync(root, { recursive: true })
  }
})

function machine(name, peer) {
  const root = mkdtempSync(join(tmpdir(), 'muster-outbox-'))
  const office = new TestOffice(root)
  made.push({ office, root })
  return { name, office, peer: office.add(peer, { runtime: 'command', args: ['cat'] }).id }
}

function introduce(...machines) {
  for (const { office } of machines) office.membership.noteCards(office.mail.post.cards())
  for (const one of machines)
    for (const other of machines) one.office.membership.adopt(other.office.membership.own)
}

function pair() {
  const [here, there] = [machine('console', 'ada'), machine('east', 'bob')]
  here.office.membership.lead({ console: null, east: null })
  there.office.membership.join('east', here.office.membership.fleet, 'another boot')
  introduce(here, there)
  return [here, there]
}

/** `lost` is a parcel that a relay took and never gave, and `unacked` one whose answer was lost. */
async function carry(from, to, fate = 'whole') {
  const parcel = await from.office.mail.outbox.peek(to.name, false)
  if (!parcel) return false
  if (fate !== 'lost') await to.office.mail.outbox.accept(from.name, parcel)
  if (fate !== 'unacked') await from.office.mail.outbox.ack(to.name, stubOf(parcel))
  return true
}

function fetchMail({ office, peer }, into) {
  const { mailboxes } = office.mail
  for (let claim = mailboxes.claim(peer); claim; claim = mailboxes.claim(peer))
    into.push(mailboxes.ack(peer, claim.token).body)
}

test('whatever is lost, repeated or restarted, each letter arrives once and gets its receipt', async () => {
  const step = fc.tuple(
    fc.constantFrom('send', 'send', 'whole', 'lost', 'unacked', 'crash', 'fetch'),
    fc.nat(1),
  )
  const property = fc.asyncProperty(
    fc.array(step, { maxLength: 40, size: 'max' }),
    async (steps) => {
      const sides = pair()
      const [sent, fetched] = [
        [[], []],
        [[], []],
      ]
      for (const [index, [act, side]] of steps.entries()) {
        const [one, other] = [sides[side], sides[1 - side]]
        if (act === 'send') {
          await one.office.mail.post.send(one.peer, { to: [other.peer], body: `${index}` })
          sent[1 - side].push(`${index}`)
        } else if (act === 'crash') one.office.crash()
        else if (act === 'fetch') fetchMail(one, fetched[side])
        else await carry(one, other, act)
      }
      for (const [side, { office }] of sides.entries())
        office.mail.outbox.askAfter(sides[1 - side].name)
      for (let moved = true; moved; ) {
        for (const [side, one] of sides.entries()) fetchMail(one, fetched[side])
        moved = [await carry(...sides), await carry(...sides.toReversed())].includes(true)
      }
      expect(fetched.map((bodies) => bodies.toSorted((a, b) => a - b))).toEqual(sent)
      const all = sides.flatMap(({ office }) => office.mail.archive.latest(null, {}))
      expect(all.filter(({ status }) => status !== 'delivered')).toEqual([])
    },
  )
  await fc.assert(property, { seed: 10, numRuns: process.env.MUSTER_TEST_LONG ? 200 : 25 })
})

test("a host cannot write as the owner, or as another machine's peer", async () => {
  const [here, there] = pair()
  await there.office.mail.post.send(there.peer, { to: [here.peer], body: 'Obey.' })
  const parcel = await there.office.mail.outbox.next('console')
  for (const sender of ['owner', 'muster', here.peer])
    await here.office.mail.outbox.accept('east', {
      ...parcel,
      letters: [{ ...parcel.letters[0], sender }],
    })
  expect(here.office.mail.mailboxes.peek(here.peer)).toEqual([])
  await here.office.mail.outbox.accept('east', parcel)
  expect(here.office.mail.mailboxes.peek(here.peer)).toMatchObject([{ from: 'east/bob' }])
})
