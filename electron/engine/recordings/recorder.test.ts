import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Terminal } from '@xterm/headless'
import { describe, expect, onTestFinished, test } from 'vitest'
import { cutClip } from '#shared/recording/clip'
import { decodeRecords } from '#shared/recording/records'
import { LOG_FILE } from '../tmux/log'
import { TMUXES, testPane } from '../tmux/test-pane'
import { Archive } from './archive'
import { Recorder } from './recorder'

const PEER = 'p_aaaaaaaaaaaa'
const CAPS = { peerBytes: 1e9, totalBytes: 1e9, ageMs: 1e9 }

/** A pane that runs each line that it is told, and a recorder of it, as an engine would make. */
async function rig(binary) {
  const { pane, dir } = await testPane(
    binary,
    'stty -echo; echo ready; while read -r line; do eval "$line"; done',
  )
  await expect.poll(() => pane.text()).toContain('ready')
  const root = join(dir, 'recordings')
  const log = () => readFileSync(join(dir, LOG_FILE), 'utf8')
  let count = 0
  async function tell(line) {
    const done = `done ${++count}.`
    await pane.type(Buffer.from(`${line}; echo ${done}\n`))
    await expect.poll(log).toContain(`${done}\r\n`)
  }
  function record(parts = {}) {
    const archive = new Archive(root, () => CAPS)
    archive.load()
    const recorder = new Recorder({
      peer: PEER,
      launch: 'l_1',
      dir,
      archive,
      since: 0,
      inherited: false,
      segmentBytes: () => 2000,
      snapshot: () => pane.snapshot(0),
      failed: (error) => expect.soft(error).toBeUndefined(),
      ...parts,
    })
    onTestFinished(() => recorder.stop())
    async function segments() {
      await recorder.catchUp()
      const all = await archive.segmentsOf(PEER)
      const files = await Promise.all(all.map((one) => archive.read(one, 0, one.bytes)))
      return files.map((file) => Array.from(decodeRecords(file), ([one]) => one))
    }
    const latestFile = async () =>
      join(root, PEER, `${(await archive.segmentsOf(PEER)).at(-1).start}.rec`)
    return { archive, recorder, segments, latestFile }
  }
  return { pane, log, tell, record }
}

const outputOf = (segments) =>
  segments
    .flat()
    .map((one) => (one.type === 'output' ? Buffer.from(one.bytes).toString() : ''))
    .join('')

async function lastScreenOf(segments) {
  const terminal = new Terminal({ allowProposedApi: true })
  for (const frame of cutClip(segments.flat(), { from: 0, at: 0, to: Date.now() + 1e6 }).frames) {
    if ('cols' in frame) terminal.resize(frame.cols, frame.rows)
    if ('text' in frame && !frame.redundant)
      await new Promise((resolve) => terminal.write(frame.text, resolve))
  }
  const { active } = terminal.buffer
  const row = (_, index) =>
    active
      .getLine(active.baseY + index)
      .translateToString()
      .trimEnd()
  return Array.from({ length: terminal.rows }, row).join('\n')
}

describe.each(TMUXES)('$version', ({ binary }) => {
  test('every byte is kept once across engines, and any segment leads to the screen', async () => {
    const { pane, log, tell, record } = await rig(binary)
    const first = record()
    await tell("printf '\\033[?1049h\\033[Hheading\\033[2;20r\\033[2H'")
    await tell("seq -f '漢字 %g' 500")
    await expect.poll(first.segments).toHaveLength(2)
    await first.recorder.stop()
    appendFileSync(await first.latestFile(), Buffer.of(1, 66, 120))

    await tell('echo unwatched')
    const second = record({ inherited: true })
    await tell("seq -f 'later %g' 500")
    await expect.poll(async () => (await second.segments()).length).toBeGreaterThan(2)
    await tell('echo last')

    const segments = await second.segments()
    expect(outputOf(segments)).toBe(log())
    expect(segments.flat().filter(({ type }) => type === 'gap')).toMatchObject([{ lost: false }])
    const screen = await pane.text()
    expect(screen).toMatch(/^heading/)
    for (const index of segments.keys())
      expect(await lastScreenOf(segments.slice(index))).toBe(screen)
  })

  test('turned on late, it starts from the screen and not the log, and follows the size', async () => {
    const { pane, tell, record } = await rig(binary)
    await tell('echo secret; printf "\\033[H\\033[J"; echo visible')
    const { archive, recorder, segments } = record({ since: Date.now() })
    await expect.poll(segments).toHaveLength(1)

    await pane.resize({ cols: 100, rows: 30 })
    await expect
      .poll(async () => (await segments()).flat())
      .toContainEqual(expect.objectContaining({ type: 'resize', cols: 100, rows: 30 }))
    await tell("printf '%095d\\n' 7")
    await expect.poll(async () => lastScreenOf(await segments())).toBe(await pane.text())
    const all = await segments()
    expect(all[0][0].text).toContain('visible')
    expect(all[0][0].text + outputOf(all)).not.toContain('secret')

    await archive.forget(PEER)
    recorder.renew()
    await expect.poll(segments).toHaveLength(1)
    expect(await lastScreenOf(await segments())).toBe(await pane.text())
  })
})
