import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { LONG } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { startEveryAgent } from './runtimes'

const MESSAGES = LONG ? 200 : 15
/** How long each engine lives on after it has begun to deliver something. */
const LIVES_MS = fc.sample(fc.noBias(fc.integer({ min: 0, max: LONG ? 900 : 400 })), {
  seed: 5,
  numRuns: 500,
})

test(`${MESSAGES} messages each reach the model once and in order, while engines are killed`, async ({
  sandbox,
}) => {
  let engine = await sandbox.serve()
  const peers = await startEveryAgent(sandbox)
  const letters = Array.from({ length: MESSAGES }, (_, number) => {
    const { name } = peers[number % peers.length]
    return { to: [name], body: `letter ${name} ${number}.`, key: `key ${number}` }
  })
  const tally = async (status) =>
    (await callEngine(sandbox, 'mail.list', {})).filter((message) => message.status === status)

  // A sender that hears no answer sends again, not knowing whether the first was stored.
  const sending = (async () => {
    for (const letter of letters) {
      await expect(() => callEngine(sandbox, 'mail.send', letter)).toPass({ intervals: [50] })
    }
  })()
  let kills = 0
  for (let done = 0; done < MESSAGES; done = (await tally('delivered')).length) {
    await expect
      .poll(async () => (await tally('delivered')).length, { intervals: [20], timeout: 90_000 })
      .toBeGreaterThan(done)
    await sleep(LIVES_MS[kills++])
    await engine.kill()
    engine = await sandbox.serve()
    expect(await tally('failed')).toEqual([])
  }
  await sending
  console.log(`${kills} engines were killed`)

  for (const peer of peers) {
    await peer.tell(`the last for ${peer.name}`)
    const heard = () =>
      sandbox.model.turns.find(({ userTexts }) =>
        userTexts.join().includes(`the last for ${peer.name}`),
      )
    await expect.poll(heard).toBeDefined()
    const pattern = new RegExp(`letter ${peer.name} \\d+\\.`, 'g')
    const own = letters.filter(({ to }) => to[0] === peer.name).map(({ body }) => body)
    expect(sandbox.model.userTexts.join().match(pattern)).toEqual(own)
    expect(JSON.stringify(heard().history).match(pattern)).toEqual(own)
  }
  expect(await sandbox.json(['mail'])).toHaveLength(MESSAGES + peers.length)
})
