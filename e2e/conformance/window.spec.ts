import { existsSync } from 'node:fs'
import { addPeer } from '../cli/fleet'
import { IN_LONG_RUN } from '../harness/size'
import { untilEngineAnswers } from '../harness/window-peers'
import { bash, mailTool } from '../model'
import { MailPage } from '../pages/mail-page'
import { expect, test } from '../pages/test'
import { addAgent, RUNTIMES } from './runtimes'

test(
  'every runtime waits at once, and each is settled by a click',
  IN_LONG_RUN,
  async ({ ui, sandbox }) => {
    await untilEngineAnswers(sandbox)
    const peers = []
    for (const runtime of Object.keys(RUNTIMES)) {
      const peer = await addPeer(sandbox, runtime, sandbox.repo(runtime), [
        '--runtime',
        runtime,
        '--trust',
      ])
      await peer.do('start')
      await peer.tell(bash('touch made'))
      await expect(ui.card(runtime).getByTestId('content')).toContainText('touch made')
      peers.push(peer)
    }
    await expect(ui.page.getByTestId('card')).toHaveCount(peers.length)

    for (const [index, peer] of peers.entries()) {
      const made = () => peers.map((other) => existsSync(other.file('made')))
      await ui.allow(peer.name)
      await expect.poll(made).toEqual(peers.map((_, other) => other <= index))
    }
  },
)

test("Claude's tool call wakes a sleeping Codex, whose reply arrives, and the window shows it all", async ({
  ui,
  sandbox,
}) => {
  await untilEngineAnswers(sandbox)
  const ada = await addAgent(sandbox, 'claude', 'ada')
  const bob = await addAgent(sandbox, 'codex', 'bob')
  await bob.tell('Remember the word marzipan.')
  await bob.becomes({ activity: 'idle' })
  const { sessionId } = await bob.do('sleep')
  await expect(ui.standing('bob')).toHaveText('asleep')

  const reply = mailTool('send_to_peer', { personality: 'ada', message: 'It is marzipan.' })
  const question = `Which word? ${reply}`
  await ada.send(mailTool('send_to_peer', { personality: 'bob', message: question, topic: 'word' }))
  const turnWith = (text) =>
    sandbox.model.turns.find(({ userTexts }) => userTexts.join().includes(text))
  await expect.poll(() => turnWith('It is marzipan.'), { timeout: 60_000 }).toBeDefined()
  expect(turnWith('It is marzipan.').userTexts.join()).toContain('<iap from="bob" runtime="codex"')
  expect(turnWith('Which word?').userTexts.join()).toMatch(
    /<iap from="ada" runtime="claude".* topic="word"/,
  )
  expect(JSON.stringify(turnWith('Which word?').history)).toContain('Remember the word')
  expect(await bob.row()).toMatchObject({ state: 'live', sessionId })
  expect(await sandbox.json(['audit'])).toEqual([])

  await expect(ui.standing('bob')).toHaveText(/idle|done/)
  const mail = new MailPage(ui)
  await mail.open('ada', 'bob')
  await expect(mail.status('Which word?')).toHaveText(/delivered/i)
  await expect(mail.status('It is marzipan.')).toHaveText(/delivered/i)
})
