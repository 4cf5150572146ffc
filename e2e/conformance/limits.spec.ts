import { existsSync } from 'node:fs'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { bash, limitedUntil, say, sequence } from '../model'
import { claudeSubscription } from '../world/claude-config'
import { addAgent, startEveryAgent } from './runtimes'

const soon = (seconds) => (Math.ceil(Date.now() / 1000) + seconds) * 1000
const turnWith = (sandbox, text) =>
  sandbox.model.turns.findLast(({ userTexts }) => userTexts.join().includes(text))

test(
  'a limit is told once, holds mail across engines, and ends at the time that was stated',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    // Claude states a reset only to a subscriber.
    const env = claudeSubscription(sandbox.model.url)
    const engine = await sandbox.serve({ env })
    const peers = await startEveryAgent(sandbox)
    const until = soon(20)
    for (const peer of peers) await peer.send(limitedUntil(until, say('back at work')))
    for (const peer of peers) {
      await peer.becomes({ activity: 'limited', limit: { cause: 'rate-limit' } })
      await peer.send(`later for ${peer.name}`)
    }
    await engine.kill()
    await sandbox.serve({ env })

    for (const peer of peers) {
      await expect
        .poll(() => turnWith(sandbox, `later for ${peer.name}`), { timeout: 90_000 })
        .toBeDefined()
      expect(Date.now()).toBeGreaterThan(until)
      const { history } = turnWith(sandbox, `later for ${peer.name}`)
      expect(JSON.stringify(history)).toMatch(/(back at work|Go on where you left off).*later for/)
      await peer.becomes({ activity: 'idle', limit: null })
      expect(sandbox.engineOutput().split(`${peer.name} is limited`)).toHaveLength(2)
    }
  },
)

test(
  'a message that was not begun fails over, and the peer goes back at the reset',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const ada = await addAgent(sandbox, 'codex', 'ada', [
      '--failover',
      'claude',
      '--tier',
      'workhorse',
    ])
    const { sessionId } = await ada.do('start')
    const until = soon(20)
    sandbox.model.limit('/v1/responses', until)
    await ada.send(bash('touch by-the-second'))
    await ada.send('the next in line')
    const request = await ada.request()
    expect(await ada.row()).toMatchObject({ runtime: 'claude', failedOverFrom: 'codex' })
    await sandbox.json(['allow', request.id])
    await expect.poll(() => existsSync(ada.file('by-the-second'))).toBe(true)
    await expect.poll(() => turnWith(sandbox, 'the next in line')?.model).toContain('claude-sonnet')

    await expect
      .poll(() => turnWith(sandbox, 'Do not act on it'), { timeout: 90_000 })
      .toBeDefined()
    await ada.becomes({ runtime: 'codex', sessionId, activity: 'idle', failedOverFrom: null })

    // Work has begun on this one, so it stays where it is.
    await ada.tell(sequence(bash('touch begun'), limitedUntil(soon(3600), say('never'))))
    await sandbox.json(['allow', (await ada.request()).id])
    await ada.becomes({ activity: 'limited' })
    const held = await ada.send('waits for the reset')
    await expect.poll(async () => (await ada.message(held)).reason).toContain('limit resets')
    expect(await ada.row()).toMatchObject({ runtime: 'codex', sessionId })
  },
)
