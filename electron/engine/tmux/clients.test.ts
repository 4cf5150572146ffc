import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { LINGER_MS } from './clients'
import { LOG_FILE } from './log'
import { TmuxPane } from './pane'
import { TMUX_TIMEOUT_MS, TmuxServer } from './server'
import { EXIT_FILE, PANE_FILE } from './spawn'
import { STREAM_LINGER_MS } from './stream'
import { TMUXES, testPane } from './test-pane'

const UNRECORDED = { status: null, signal: null }
const clientsOf = async (server) =>
  (await server.run(['list-clients', '-F', '#{client_pid}'])).split('\n').filter(Boolean)

function ownTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => vi.useRealTimers())
}

describe.each(TMUXES)('$version', ({ binary }) => {
  test('a pane has clients only while it is used, and is found again without tmux being run', async () => {
    const { pane, server, dir } = await testPane(binary, 'echo here; exec cat')
    const again = await TmuxPane.open(new TmuxServer('/no/such/tmux', server.socket), dir)
    await again.close()
    expect(again.pid).toBe(pane.pid)
    expect(await clientsOf(server)).toEqual([])

    ownTimers()
    for (let round = 0; round < 2; round++) {
      await new Promise((snapshot) => pane.stream.flow({ snapshot, output() {} }, 0))
      await pane.text()
      vi.advanceTimersByTime(STREAM_LINGER_MS)
      expect(await clientsOf(server)).toHaveLength(2)
      pane.stream.pause()
      vi.advanceTimersByTime(STREAM_LINGER_MS)
      while ((await clientsOf(server)).length > 0) vi.advanceTimersByTime(LINGER_MS)
    }
    expect(await pane.text()).toContain('here')
  })

  test.each([
    ['its server is killed', UNRECORDED, ({ serverPid }) => process.kill(serverPid, 'SIGKILL')],
    ['its server is shut down', UNRECORDED, ({ server }) => server.run(['kill-server'])],
    ['it is closed in tmux', UNRECORDED, ({ server }) => server.run(['kill-pane'])],
    [
      'its exit cannot be recorded',
      { status: 3 },
      ({ server, dir }) => {
        mkdirSync(join(dir, EXIT_FILE))
        return server.run(['send-keys', 'Enter'])
      },
    ],
  ])('with no client, the end of a pane is noticed when %s', async (_, exit, end) => {
    const opened = await testPane(binary, 'read go; exit 3')
    await end(opened)
    expect(await opened.pane.exited).toMatchObject(exit)
  })

  test('a pane of an older Muster keeps its client, and gets a log again if that has died', async () => {
    const { pane: first, server, dir } = await testPane(binary, 'read go; echo heard; read go')
    await first.close()
    await server.run(['pipe-pane'], ['set-hook', '-pu', 'pane-died'])
    await expect.poll(() => readFileSync(join(dir, PANE_FILE), 'utf8')).toBe('')
    rmSync(join(dir, PANE_FILE))

    const pane = await TmuxPane.open(server, dir)
    onTestFinished(() => pane.close())
    await expect.poll(() => server.run(['display', '-p', '#{pane_pipe}'])).toBe('1')
    const heard = new Promise((resolve) => pane.onOutput(resolve))
    await server.run(['send-keys', 'Enter', 'Enter'])
    await heard
    await expect.poll(() => readFileSync(join(dir, LOG_FILE), 'utf8')).toContain('heard')
    expect(await pane.exited).toMatchObject({ status: 0 })
  })

  test('a frozen server or a deleted socket is no death, and keys that timed out never arrive', async () => {
    const { pane, server, serverPid } = await testPane(binary, 'exec cat')
    const exited = vi.fn()
    pane.exited.then(exited)
    rmSync(server.socket)
    await expect.poll(() => pane.text().catch(() => null)).not.toBeNull()
    expect(existsSync(server.socket)).toBe(true)
    await pane.close()

    const next = await TmuxPane.open(server, join(server.socket, '..'))
    onTestFinished(() => next.close())
    next.exited.then(exited)
    process.kill(serverPid, 'SIGSTOP')
    ownTimers()
    const typed = next.type(Buffer.from('late'))
    vi.advanceTimersByTime(TMUX_TIMEOUT_MS)
    await expect(typed).rejects.toThrow('does not answer')
    vi.useRealTimers()
    process.kill(serverPid, 'SIGCONT')
    await next.type(Buffer.from('thawed'))
    await expect.poll(() => next.text()).toMatch(/^thawed/)
    expect(exited).not.toHaveBeenCalled()
  })
})
