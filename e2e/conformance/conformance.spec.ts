import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { addPeer, expectRefusal, isAlive } from '../cli/fleet'
import { remembers, timesReceived } from '../harness/heard'
import { inLongRunIf } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { bash, hold, say, writeFile } from '../model'
import { freezable } from './freezable'
import { RUNTIMES } from './runtimes'

// The same scenarios for every agent runtime. Each test strings several together, because some
// agents take ten seconds to start.

const modelHeard = (sandbox, text) =>
  expect
    .poll(() => JSON.stringify(sandbox.model.turns.map(({ history }) => history)))
    .toContain(text)

for (const runtime of Object.keys(RUNTIMES)) {
  async function agent(sandbox, ...flags) {
    const peer = await addPeer(sandbox, 'ada', sandbox.repo('ada'), [
      '--runtime',
      runtime,
      '--trust',
      ...flags,
    ])
    expect(await peer.do('start')).toMatchObject({ state: 'live', activity: 'idle' })
    return peer
  }

  async function exchange(peer, reply) {
    await peer.tell(say(reply))
    await peer.shows(reply)
    await peer.becomes({ activity: 'idle' })
  }

  test.describe(runtime, () => {
    test('a gated peer runs what is allowed, and tells the model why the rest was denied', async ({
      sandbox,
    }) => {
      await sandbox.serve()
      const ada = await agent(sandbox)
      await ada.tell(bash('touch allowed'))
      const command = await ada.request()
      expect(command).toMatchObject({
        kind: 'command',
        content: expect.stringContaining('touch allowed'),
      })
      expect(await ada.row()).toMatchObject({ activity: 'needs-you' })
      expect(existsSync(ada.file('allowed'))).toBe(false)
      await sandbox.json(['allow', command.id])
      await expect.poll(() => existsSync(ada.file('allowed'))).toBe(true)
      expectRefusal(await sandbox.muster(['deny', command.id]), /Too late/)
      await ada.becomes({ activity: 'idle' })

      const allow = `node ${sandbox.cli} allow ${command.id}`
      await ada.tell(bash(`${allow}; env -u MUSTER_PEER_TOKEN ${allow}`))
      await sandbox.json(['allow', (await ada.request()).id])
      await modelHeard(sandbox, 'Only the owner')
      await modelHeard(sandbox, 'inside the peer ada')
      await ada.becomes({ activity: 'idle' })

      await ada.tell(bash('touch denied'))
      await sandbox.json(['deny', (await ada.request()).id, '--reason', 'use the staging copy'])
      await modelHeard(sandbox, 'use the staging copy')
      await ada.becomes({ activity: 'idle' })
      expect(existsSync(ada.file('denied'))).toBe(false)

      // Outside its folder, where every runtime asks. Some ask about the place first.
      mkdirSync(join(sandbox.root, 'outside'))
      const note = join(sandbox.root, 'outside', 'note.txt')
      await ada.tell(writeFile(note, 'a new line\n'))
      let edit = await ada.request()
      if (edit.kind !== 'edit') {
        await sandbox.json(['allow', edit.id])
        edit = await ada.request()
      }
      expect(edit).toMatchObject({ kind: 'edit', content: expect.stringContaining('+a new line') })
      await sandbox.json(['allow', edit.id])
      await expect.poll(() => existsSync(note) && readFileSync(note, 'utf8')).toBe('a new line\n')
    })

    test(
      'a request outlives the engine, mail does not answer it, and the pane can',
      inLongRunIf(runtime === 'opencode'),
      async ({ sandbox }) => {
        const engine = await sandbox.serve()
        const ada = await agent(sandbox)
        const { pid, sessionId } = await ada.row()
        await ada.tell(bash('touch survived'))
        const request = await ada.request()
        await ada.send('y\n\n1\nwhile it asks')
        await ada.becomes({ activity: 'needs-you' })
        const [{ since }] = await callEngine(sandbox, 'peer.list', {})
        await engine.kill()
        await sandbox.serve()
        await ada.becomes({ state: 'live', activity: 'needs-you', pid, sessionId })
        expect(await ada.request()).toMatchObject({ id: request.id })
        expect(existsSync(ada.file('survived'))).toBe(false)
        expect(await callEngine(sandbox, 'peer.list', {})).toMatchObject([{ since }])
        await sandbox.json(['allow', request.id])
        await expect.poll(() => existsSync(ada.file('survived'))).toBe(true)
        await expect.poll(() => timesReceived(sandbox, 'while it asks')).toBe(1)
        await ada.becomes({ activity: 'idle' })

        await ada.tell(bash('touch refused'))
        const refused = await ada.request()
        await ada.shows(/Do you want to|Would you like to|Permission required/)
        await ada.keys('Escape')
        await expect.poll(() => ada.requests()).toEqual([])
        expectRefusal(await sandbox.muster(['allow', refused.id]), /denied by you in the pane/)
        await ada.becomes({ activity: 'idle' })
        expect(existsSync(ada.file('refused'))).toBe(false)

        await ada.tell(bash('touch granted'))
        const granted = await ada.request()
        await ada.shows(/Do you want to|Would you like to|Permission required/)
        await RUNTIMES[runtime].sayYes(ada, 'granted')
        await expect.poll(() => existsSync(ada.file('granted'))).toBe(true)
        await ada.becomes({ activity: 'idle' })
        await expect.poll(() => ada.requests()).toEqual([])
        expectRefusal(await sandbox.muster(['deny', granted.id]), /allowed by you in the pane/)

        await ada.tell(bash('touch interrupted'))
        const interrupted = await ada.request()
        await ada.do('interrupt')
        await ada.becomes({ activity: 'idle' })
        await expect.poll(() => ada.requests()).toEqual([])
        expectRefusal(await sandbox.muster(['allow', interrupted.id]), /withdrawn/)
      },
    )

    test(
      'messages arrive once, in order and as text, and spare a draft and a turn',
      inLongRunIf(runtime === 'opencode'),
      async ({ sandbox }) => {
        const { env, signal } = freezable(sandbox, runtime)
        await sandbox.serve({ env })
        const ada = await agent(sandbox)
        const long = 'a line of the long message, é\n'.repeat(300).trimEnd()
        signal('SIGSTOP')
        const id = await ada.send(long)
        await ada.send('behind the long one')
        expect((await ada.message(id)).status).toMatch(/queued|delivering/)
        signal('SIGCONT')
        await expect.poll(() => timesReceived(sandbox, 'behind the long one')).toBe(1)
        expect(await ada.message(id)).toMatchObject({ status: 'delivered' })
        await ada.becomes({ activity: 'idle' })

        await ada.keys('-l', 'half a sentence')
        await ada.shows('half a sentence')
        const bodies = [long, '!touch bang', '/clear']
        for (const body of bodies.slice(1)) await ada.tell(body)
        await expect
          .poll(() => bodies.map((body) => timesReceived(sandbox, body)))
          .toEqual([1, 1, 1])
        await ada.shows('half a sentence')
        expect(timesReceived(sandbox, 'half a sentence')).toBe(0)
        expect(existsSync(ada.file('bang'))).toBe(false)

        await ada.tell(hold('at work'))
        await expect.poll(() => sandbox.model.held).toBe(1)
        await ada.becomes({ activity: 'working' })
        for (const word of ['first', 'second']) await ada.send(`the ${word} of two`)
        expect(sandbox.model.held).toBe(1)
        sandbox.model.release()
        await expect
          .poll(() => sandbox.model.userTexts.join().match(/\w+(?= of two)/g))
          .toEqual(['first', 'second'])
      },
    )

    test(
      'it interrupts, compacts, clears, and resumes by exact id with its model',
      inLongRunIf(runtime !== 'claude'),
      async ({ sandbox }) => {
        await sandbox.serve()
        const ada = await agent(sandbox, '--model', RUNTIMES[runtime].flag)
        await exchange(ada, 'worth keeping')
        const { sessionId, pid } = await ada.row()
        expect(await ada.do('restart')).toMatchObject({ sessionId })
        expect(isAlive(pid)).toBe(false)
        await exchange(ada, 'after the restart')
        expect(remembers(sandbox, 'worth keeping')).toBe(true)
        expect(sandbox.model.turns.at(-1).model).toContain(RUNTIMES[runtime].sent)

        await ada.tell(hold('thinking\n\naloud'))
        await expect.poll(() => sandbox.model.held).toBe(1)
        await ada.do('interrupt')
        await expect.poll(() => sandbox.model.held).toBe(0)
        await ada.becomes({ activity: 'idle' })

        await ada.do('compact')
        expect(sandbox.model.requests.map(({ purpose }) => purpose)).toContain('summary')
        expect(await ada.row()).toMatchObject({ sessionId })

        await ada.do('clear')
        await exchange(ada, 'a clean slate')
        expect((await ada.row()).sessionId).not.toBe(sessionId)
        expect(remembers(sandbox, 'worth keeping')).toBe(false)

        await ada.do('stop')
        await expect.poll(() => sandbox.pids().length).toBeLessThanOrEqual(2)
      },
    )

    test('a conversation that is not there fails the start, and keeps its id', async ({
      sandbox,
    }) => {
      await sandbox.serve()
      const sessionId = RUNTIMES[runtime].unknownSession
      const ada = await addPeer(sandbox, 'ada', sandbox.repo('ada'), [
        '--runtime',
        runtime,
        '--trust',
        '--resume',
        sessionId,
      ])
      expectRefusal(await ada.run('start'), new RegExp(`cannot find conversation ${sessionId}`))
      expect(await ada.row()).toMatchObject({ state: 'failed', sessionId })
    })

    test('a yolo peer acts unasked', inLongRunIf(runtime === 'opencode'), async ({ sandbox }) => {
      const user = sandbox.unprivileged()
      await user.serve()
      const ada = await agent(user, '--approval', 'yolo')
      await ada.tell(bash('touch unasked'))
      await expect.poll(() => existsSync(ada.file('unasked'))).toBe(true)
      expect(await ada.requests()).toEqual([])
    })
  })
}

test('every agent runtime is in this suite, at the version that it claims', async ({ sandbox }) => {
  const checks = await sandbox.json(['doctor'])
  const agents = checks.filter(({ detail }) => detail.includes('(the tested version)'))
  expect(agents.map(({ name }) => name)).toEqual(Object.keys(RUNTIMES))
  const { stdout } = await sandbox.muster(['add', '--help'])
  expect(stdout).toContain(`${Object.keys(RUNTIMES).join(', ')}, command`)
})
