import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addClaude, addCommand, addRouter, expectRefusal, started } from '../cli/fleet'
import { toolsOf } from '../cli/protocol'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/window'
import { callEngine } from '../harness/window-peers'
import { bash } from '../model'
import { FleetPage } from '../pages/fleet-page'

/** A sound card that is a file, so that the system's own speech command plays into it. */
function soundCard(sandbox) {
  const file = join(sandbox.root, 'played.raw')
  writeFileSync(
    join(sandbox.home, '.asoundrc'),
    `pcm.!default { type file; slave.pcm null; file "|cat >> '${file}'"; format raw }\n`,
  )
  return () => (existsSync(file) ? readFileSync(file) : Buffer.alloc(0))
}

/** In 16-bit samples, of which silence has none. */
function loudSamples(bytes) {
  const samples = new Int16Array(Uint8Array.from(bytes).buffer, 0, bytes.length >> 1)
  return samples.filter((sample) => Math.abs(sample) > 2000).length
}

/** It tells what it was given, where a real one would tell what it heard. */
const TRANSCRIBER = `const wav = require('node:fs').readFileSync(process.argv[2])
const samples = new Int16Array(Uint8Array.from(wav.subarray(44)).buffer)
const loud = samples.some((sample) => Math.abs(sample) > 2000)
console.log('allow', wav.readUInt32LE(24), 'Hz\\n', loud ? 'sound' : 'silence')`

test('a request and mail are spoken by espeak-ng, and the voice can never approve', async ({
  sandbox,
}) => {
  const played = soundCard(sandbox)
  await sandbox.serve()
  const add = (...flags) => sandbox.muster(['add', 'voice', '--runtime', 'voicetalk', ...flags])
  expectRefusal(await add('--may', 'view,approve'), /can never approve/)
  const [ada, voice] = await Promise.all([
    started(addClaude(sandbox, 'ada')),
    addRouter(sandbox, 'voicetalk'),
  ])
  expect(played()).toHaveLength(0)

  await ada.tell(bash('touch spoken.txt'))
  await voice.shows('Says: ada wants to run a command. touch spoken.txt')
  // A second of speech, at the 22 kHz of espeak-ng.
  await expect.poll(() => loudSamples(played())).toBeGreaterThan(10_000)
  await sandbox.json(['send', 'owner'], { input: 'The build is green. --help $(touch injected)' })
  await voice.tell('Lunch')
  await voice.shows('writes: The build is green')
  await voice.shows('Says: owner writes: Lunch')
  await callEngine(sandbox, 'peer.mute', { peer: ada.id, muted: true })
  await toolsOf(ada)('send_to_peer', { personality: 'voicetalk', message: 'Hush' })
  await voice.shows('ada is muted')
  expect(await voice.screen()).not.toContain('Hush')
  expect(await ada.requests()).toHaveLength(1)
  expect(existsSync(join(sandbox.home, 'injected'))).toBe(false)
  expect(await voice.row()).toMatchObject({ detail: 'Speaks requests and mail' })

  await sandbox.run('espeak-ng', ['-w', 'said.wav', 'hello'])
  expectRefusal(await sandbox.muster(['transcribe', 'said.wav']), /No router transcribes/)
  expectRefusal(await sandbox.muster(['transcribe', '.asoundrc']), /not a WAV file/)
  await voice.do(
    'set',
    '--option',
    'transcribe=echo no model >&2; exit 2 #',
    '--option',
    'speak=exit 1',
  )
  await voice.do('restart')
  expectRefusal(await sandbox.muster(['transcribe', 'said.wav']), /status 2\. no model/)
  await voice.becomes({ detail: expect.stringContaining('It cannot speak') })
})

test(
  'push to talk puts what was said into the box, and sends nothing',
  IN_LONG_RUN,
  async ({ sandbox, open }) => {
    await sandbox.run('espeak-ng', [
      '-w',
      'said.wav',
      'Please run the tests again, and tell me what fails.',
    ])
    writeFileSync(join(sandbox.home, 'transcriber.cjs'), TRANSCRIBER)
    await sandbox.serve()
    await addCommand(sandbox, 'bob', 'exec cat')
    const microphone = [
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${join(sandbox.home, 'said.wav')}`,
    ]
    const ui = new FleetPage(await open({ args: microphone }))
    await ui.page.getByRole('tab', { name: 'Mail' }).click()
    const box = ui.page.getByRole('form', { name: 'Write' })
    await box.getByLabel('To', { exact: true }).fill('bob')
    await ui.page.keyboard.press('Enter')
    const button = box.getByRole('button', { name: 'Hold to talk' })
    await expect(button).toHaveCount(0)
    const voice = await addRouter(sandbox, 'voicetalk', [
      '--option',
      "transcribe=node transcriber.cjs '{file}'",
    ])

    await box.getByLabel('Message').fill('Heard:')
    await button.hover()
    await ui.page.mouse.down()
    await expect(button).toContainText('Listening')
    await ui.page.waitForTimeout(2000)
    await ui.page.screenshot({ path: test.info().outputPath('listening.png') })
    await ui.page.mouse.up()
    await expect(box.getByLabel('Message')).toHaveValue('Heard: allow 16000 Hz sound')
    expect(await sandbox.json(['mail'])).toEqual([])
    expect(readdirSync(voice.launchDir).filter((name) => name.endsWith('.wav'))).toEqual([])
    await box.getByRole('button', { name: 'Send' }).click()
    await expect
      .poll(() => sandbox.json(['mailbox', 'peek', 'bob']))
      .toMatchObject([{ from: 'owner', body: 'Heard: allow 16000 Hz sound' }])
  },
)
