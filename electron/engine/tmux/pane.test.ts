import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { spawn } from 'node-pty'
import { describe, expect, onTestFinished, test } from 'vitest'
import { TmuxPane } from './pane'
import { readExit, SESSION, spawnPane, spawnService } from './spawn'
import { SCALE, TMUXES, testPane, testServer } from './test-pane'

const ignore = { snapshot() {}, output() {} }

async function recorder(binary, setUp = '') {
  const opened = await testPane(binary, `stty raw -echo; ${setUp} printf ready; exec cat >got`)
  await expect.poll(() => existsSync(join(opened.dir, 'got'))).toBe(true)
  await expect.poll(() => opened.pane.text()).toContain('ready')
  return { ...opened, got: () => readFileSync(join(opened.dir, 'got'), 'latin1') }
}

describe.each(TMUXES)('$version', ({ binary }) => {
  test('typed bytes arrive exactly and in order', async () => {
    const { pane, got } = await recorder(binary)
    const inputs = fc.sample(fc.uint8Array({ maxLength: 2000, size: 'max' }), {
      seed: 6,
      numRuns: 20,
    })
    await Promise.all(inputs.map((bytes) => pane.type(bytes)))
    await expect.poll(got).toBe(Buffer.concat(inputs).toString('latin1'))
  })

  test('a paste is bracketed once, cannot end itself, and keeps its place among keys', async () => {
    const { pane, server, dir, got } = await recorder(binary, "printf '\\033[?2004h';")
    await server.run(['copy-mode'])
    const proof = join(dir, 'the #{proof}')
    const large = 'x'.repeat(1024 * 1024)
    await Promise.all([
      pane.type(Buffer.from('<')),
      pane.paste('one\r\ntwo\x1b[201~\x03three'),
      pane.type(Buffer.from('>')),
      pane.withKeyboard((keyboard) => keyboard.submit(large, proof)),
    ])
    expect(existsSync(proof)).toBe(true)
    await expect
      .poll(() => got().replace(large, 'LARGE').slice(0, 100))
      .toBe('<\x1b[200~one\rtwo[201~three\x1b[201~>\x1b[200~LARGE\x1b[201~\r')
  })

  test('an exit gives its status or signal, however soon it comes, and leaves the screen', async () => {
    for (let status = 0; status < 10 * SCALE; status++) {
      const { pane } = await testPane(binary, `exit ${status}`)
      expect(await pane.exited).toMatchObject({ status, signal: null })
    }
    // tmux does not wait for bytes that are still inside the kernel as the program ends.
    const { pane } = await testPane(binary, 'echo last words; exec cat')
    await expect.poll(() => pane.text()).toContain('last words')
    process.kill(pane.pid, 'SIGKILL')
    expect(await pane.exited).toMatchObject({ status: null, signal: 'SIGKILL' })
    expect(await pane.text()).toContain('last words')
  })

  test('a program that closes its terminal before it exits is recorded with no engine', async () => {
    const { pane, server, dir } = await testPane(
      binary,
      'read go; exec <&- >&- 2>&-; exec sh -c "exit 5"',
    )
    await pane.close()
    await server.run(['send-keys', 'Enter'])
    await expect.poll(() => readExit(dir)).toMatchObject({ status: 5 })
  })

  test('a program that is gone before its logger starts is recorded with no engine', async () => {
    const dirs = []
    for (let round = 0; round < 10 * SCALE; round++) {
      const { server, dir } = await testServer(binary)
      const argv = ['/bin/sh', '-c', 'exit 5']
      const unlogged = {
        run: (...all) => server.run(...all.filter(([name]) => name !== 'pipe-pane')),
      }
      await spawnPane(unlogged, { argv, size: { cols: 80, rows: 24 }, dir })
      dirs.push(dir)
    }
    await expect.poll(() => dirs.map((dir) => readExit(dir)?.status)).toEqual(dirs.map(() => 5))
  })

  test('typing and pasting into a dead pane leave the server well', async () => {
    const { pane, server } = await testPane(binary, 'echo gone')
    await pane.exited
    await pane.type(Buffer.from('keys'))
    await pane.withKeyboard((keyboard) => keyboard.submit('a paste'))
    expect(await server.run(['list-buffers'], ['display', '-p', '#{pane_dead}'])).toBe('1')
  })

  test('a host that stops reading does not hold up the program, and then catches up', async () => {
    const { pane, dir } = await testPane(
      binary,
      'until [ -e go ]; do sleep 0.01; done; seq 500000; touch done; exec cat',
    )
    let seen = ''
    const note = (bytes) => {
      seen = (seen + bytes).slice(-2000)
    }
    pane.stream.flow({ snapshot: ({ data }) => note(data), output: note }, 0)
    await expect.poll(() => seen).not.toBe('')
    // A synchronous call freezes this process, as a hung console is frozen.
    execFileSync('sh', ['-c', 'touch go; until [ -e done ]; do sleep 0.05; done'], {
      cwd: dir,
      timeout: 60_000,
    })
    await expect.poll(() => seen, { timeout: 30_000 }).toContain('500000')
  })

  test('an attached terminal owns the size, down to 80x24, until it leaves', async () => {
    const { pane, server } = await testPane(binary, 'exec cat')
    const size = () =>
      server.run(['display', '-p', '-t', `=${SESSION}:`, '#{pane_width}x#{pane_height}'])
    await pane.resize({ cols: 40, rows: 30 })
    expect(await size()).toBe('80x30')

    const args = [...server.argv.slice(1), 'attach', '-t', `=${SESSION}`]
    const terminal = spawn(binary, args, {
      cols: 200,
      rows: 50,
      env: { TERM: 'xterm', LANG: 'C.UTF-8' },
    })
    onTestFinished(() => terminal.kill())
    await expect.poll(size).toBe('200x50')
    await pane.resize({ cols: 90, rows: 25 })
    expect(await size()).toBe('200x50')
    terminal.resize(60, 40)
    await expect.poll(size).toBe('80x40')
    terminal.resize(150, 45)
    await expect.poll(size).toBe('150x45')
    terminal.write('\x02d')
    await expect.poll(size).toBe('90x25')
  })

  test('opening and closing again and again crashes nothing and leaves no client', async () => {
    const {
      pane: first,
      server,
      dir,
    } = await testPane(binary, 'while :; do echo busy; sleep 0.01; done')
    await first.close()
    await spawnService(server, 'side', ['/bin/sh', '-c', 'echo service; exec cat'])
    for (let round = 0; round < 10 * SCALE; round++) {
      const pane = await TmuxPane.open(server, dir)
      pane.stream.flow(ignore, 10)
      await pane.paste('text')
      expect(await pane.text()).not.toContain('service')
      await pane.close()
    }
    expect(await server.run(['list-clients'], ['list-sessions', '-F', '#S'])).toBe(
      'peer\nservice-side',
    )
  })
})
