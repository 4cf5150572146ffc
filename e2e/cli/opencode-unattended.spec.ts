import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import {
  bash,
  callTool,
  failWith,
  hold,
  limitedUntil,
  mailTool,
  say,
  together,
  writeFile,
} from '../model'
import { addPeer, isAlive, started } from './fleet'

/** A project's plugin that stalls prompts before they are stored, or ends the server's thread. */
const HINDRANCE = `
import { appendFileSync, existsSync } from 'node:fs'
export const hindrance = async ({ directory }) => ({
  async 'chat.message'() {
    if (existsSync(directory + '/crash')) process.exit(1)
    if (existsSync(directory + '/stall')) appendFileSync(directory + '/stall', '.')
    while (existsSync(directory + '/stall')) await new Promise((done) => setTimeout(done, 50))
  },
})`

test(
  'OpenCode takes mail once and between turns, through limits and crashes',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const { model } = sandbox
    const notes = [
      join(import.meta.dirname, '../world/mcp-server.cjs'),
      join(sandbox.root, 'noted'),
    ]
    const files = {
      '.opencode/plugin/hindrance.js': HINDRANCE,
      'opencode.json': JSON.stringify({
        permission: { '*': 'ask' },
        mcp: { muster_notes: { type: 'local', command: ['node', ...notes] } },
      }),
    }
    let engine = await sandbox.serve()
    const ada = await started(
      addPeer(sandbox, 'ada', sandbox.repo('ada', { files }), ['--runtime', 'opencode']),
    )
    const { sessionId } = await ada.row()
    const heard = (words) =>
      model.turns
        .at(-1)
        .history.filter(({ kind, text }) => kind === 'prompt' && text.includes(words))
    const restartEngine = async () => {
      await engine.kill()
      engine = await sandbox.serve()
    }

    await test.step("the mail tools do not ask, and a namesake of the user's does", async () => {
      await ada.tell(mailTool('list_peers'))
      await expect.poll(() => model.toolResults).toMatchObject([{ tool: 'muster_list_peers' }])
      await ada.tell(mailTool('notes_note', { text: 'unasked' }))
      const request = await ada.request()
      expect(request.tool).toBe('muster_notes_note')
      await sandbox.json(['deny', request.id])
      await ada.becomes({ activity: 'idle' })
      expect(existsSync(notes[1])).toBe(false)
    })

    await test.step('an attachment may be read unasked, and no more than that', async () => {
      await sandbox.json(['send', 'ada', '--attach', ada.file('opencode.json')], { input: 'See.' })
      await expect.poll(() => heard('<attachment')).toHaveLength(1)
      const [, filePath] = /<attachment path="(.*?)"/.exec(heard('<attachment')[0].text)
      const beside = `${dirname(filePath)}/../../other`
      const reads = [filePath, beside].map((filePath) => callTool('read', { filePath }))
      await ada.tell(together(...reads, writeFile(filePath, '')))
      await expect
        .poll(async () => (await ada.requests()).map(({ tool }) => tool).sort())
        .toEqual(['external_directory', 'write'])
      await sandbox.json(['deny', (await ada.requests())[0].id])
      await expect.poll(() => JSON.stringify(model.toolResults)).toContain('mcp-server.cjs')
      await ada.becomes({ activity: 'idle' })
    })

    await test.step('a large message waits for the turn, and is no command', async () => {
      await ada.tell(hold('busy'))
      await expect.poll(() => model.held).toBe(1)
      const body = `!touch ran @opencode.json ${'0123456789abcde\n'.repeat(16_000)}${say('read it all')}`
      const id = await ada.send(body)
      await expect.poll(() => ada.message(id)).toMatchObject({ status: 'queued', reason: /./ })
      model.release()
      await ada.shows('read it all')
      expect(model.turns.at(-1).userTexts).toEqual([expect.stringContaining(body)])
      await ada.becomes({ activity: 'idle' })
    })

    await test.step('a prompt that was accepted as its engine died arrives once', async () => {
      const stalled = () => readFileSync(ada.file('stall'), 'utf8').length
      writeFileSync(ada.file('stall'), '')
      await ada.send(`cut short ${say('only once')}`)
      await expect.poll(stalled).toBe(1)
      await restartEngine()
      await expect.poll(stalled).toBeGreaterThan(1)
      await engine.kill()
      rmSync(ada.file('stall'))
      await expect.poll(() => heard('cut short')).not.toEqual([])
      engine = await sandbox.serve()
      await ada.tell(say('and on'))
      await ada.shows('and on')
      expect(heard('cut short')).toHaveLength(1)
    })

    await test.step('a failed turn does not swallow the message behind it', async () => {
      await ada.send(failWith(400))
      await ada.send(say('right behind'))
      await ada.shows('right behind')
      await ada.tell(failWith(400))
      await ada.becomes({ activity: 'idle', detail: expect.stringContaining('Scripted error 400') })
    })

    await test.step('limits outlast an engine, and end with an answer or an interrupt', async () => {
      const refused = { activity: 'limited', detail: 'Its login is refused: Scripted error 401' }
      await ada.tell(failWith(401))
      await ada.becomes(refused)
      await restartEngine()
      await ada.becomes(refused)
      await ada.tell(limitedUntil(Date.now() + 3_600_000, say('never')))
      await ada.becomes({ activity: 'limited', detail: expect.stringContaining('Rate limited') })
      await ada.do('interrupt')
      await ada.becomes({ activity: 'idle' })
      await ada.tell(limitedUntil(Date.now() + 2000, hold('past the limit')))
      await expect.poll(() => model.held).toBe(1)
      await ada.becomes({ activity: 'working' })
      model.release()
      await ada.becomes({ activity: 'idle' })
    })

    await test.step('a reload waits for what a command has left running', async () => {
      await ada.tell(bash('sleep 900 >/dev/null 2>&1 &'))
      await sandbox.json(['allow', (await ada.request()).id])
      await ada.becomes({ activity: 'idle' })
      await ada.do('reload')
      await ada.becomes({ prompt: { reloadWaitsFor: 'a command in the background' } })
    })

    await test.step('a server that dies takes its TUI along, and mail finds the next', async () => {
      const { pid } = await ada.row()
      writeFileSync(ada.file('crash'), '')
      await ada.send(`its last ${say('after the crash')}`)
      await ada.becomes({ activity: 'unknown' })
      rmSync(ada.file('crash'))
      await expect.poll(() => heard('its last'), { timeout: 120_000 }).toHaveLength(1)
      expect(await ada.row()).toMatchObject({ sessionId })
      expect(isAlive(pid)).toBe(false)
    })
  },
)
