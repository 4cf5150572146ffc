import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { say } from '../model'
import { addAgent, RUNTIMES } from './runtimes'

for (const runtime of Object.keys(RUNTIMES)) {
  test(`a plain kill of ${runtime} is a death, and no /exit`, IN_LONG_RUN, async ({ sandbox }) => {
    await sandbox.serve()
    const ada = await addAgent(sandbox, runtime, 'ada')
    await ada.do('start')
    await ada.tell(say('still here'))
    await ada.shows('still here')
    const { pid, sessionId } = await ada.row()
    process.kill(pid, 'SIGTERM')
    await expect.poll(async () => (await ada.row()).lastExit).not.toBeNull()
    expect((await ada.row()).lastExit.status).not.toBe(0)
    await ada.becomes({ state: 'live', sessionId })
  })
}
