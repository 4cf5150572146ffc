import { existsSync } from 'node:fs'
import { addPeer } from '../cli/fleet'
import { untilEngineAnswers } from '../harness/window-peers'
import { bash } from '../model'
import { expect, test } from '../pages/test'
import { RUNTIMES } from './runtimes'

test('every runtime waits at once, and each is settled by a click', async ({ ui, sandbox }) => {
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
})
