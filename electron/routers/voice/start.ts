import { homedir } from 'node:os'
import { SYSTEM_SPEECH } from '#adapters/routers/voicetalk'
import { messageOf } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { findProgram } from '../../engine/environment/programs'
import { lastWords, runBounded } from '../../engine/processes/bounded'
import { chore } from '../chore'
import { log } from '../log'
import { followMailbox } from '../mailbox'
import type { Station } from '../station'
import { sayCounts, sayMail, sayRequest } from './wording'

const VOICE_COMMAND_MS = 120_000
const MAX_TRANSCRIPT_BYTES = 64 * 1024
/** More than this many things at once are counted, and not read out. */
const READ_OUT = 3

/** Nothing here can decide a request: its credential lacks the power. */
export function startVoice(station: Station): void {
  const { speak: ownSpeech, transcribe } = station.options
  const [systemVoice = ''] = SYSTEM_SPEECH.split(' ')
  if (!ownSpeech && !findProgram(systemVoice, station.commandEnv))
    throw new Error(`${systemVoice} is not found. Install it, or give a speech command.`)

  const run = async (
    command: string,
    given: { input: string } | { file: string },
  ): Promise<string> => {
    const file = 'file' in given ? [given.file] : []
    const ran = await runBounded({
      argv: ['/bin/sh', '-c', command, 'sh', ...file],
      cwd: homedir(),
      env: station.commandEnv,
      ...given,
      limitMs: VOICE_COMMAND_MS,
      maxBytes: 'file' in given ? MAX_TRANSCRIPT_BYTES : null,
    })
    if (ran.exit === 0) return ran.stdout
    const how = { time: 'took over 2 minutes', size: 'printed over 64 KB', abort: 'was ended' }
    throw new Error(
      `The command ${ran.cut ? how[ran.cut] : `exited with status ${ran.exit}`}. ${lastWords(ran)}`.trim(),
    )
  }

  const report = (detail: string): void =>
    station.report({ detail, transcribes: Boolean(transcribe) })
  const usual = transcribe ? 'Speaks, and takes dictation' : 'Speaks requests and mail'
  const mouth = new Serial()
  const say = (text: string): Promise<void> =>
    mouth.run(async () => {
      log(`Says: ${text}`)
      await run(ownSpeech || SYSTEM_SPEECH, { input: `${text}\n` }).then(
        () => report(usual),
        (error: unknown) => report(`It cannot speak. ${messageOf(error)}`.slice(0, 500)),
      )
    })
  report(usual)
  speakNews(station, say)
  followMailbox(station, async ({ sender, from, body }) => {
    if (station.fleet.peers.some(({ id, muted }) => id === sender && muted))
      log(`${from} is muted, so its message is not spoken.`)
    else await say(sayMail(from, body))
    return true
  })

  if (!transcribe) return
  // The path stays an argument, whatever it holds.
  const command = transcribe.includes('{file}')
    ? transcribe.replace(/(["']?)\{file\}\1/g, '"$$1"')
    : `${transcribe} "$1"`
  station.on('shift', ({ engine }) =>
    engine.on('speech.heard', async ({ id, file }) => {
      const answer = await run(command, { file }).then(
        (text) => ({
          text: text
            .replace(/\0/g, '')
            .trim()
            .replace(/\s*\n\s*/g, ' '),
        }),
        (error: unknown) => ({ text: '', problem: messageOf(error) }),
      )
      log('problem' in answer ? answer.problem : `Transcribed ${answer.text.length} characters.`)
      await engine.call('speech.transcribed', { id, ...answer }).catch(() => {})
    }),
  )
}

/** What is settled or read before its turn comes is not spoken. */
function speakNews({ fleet }: Station, say: (text: string) => Promise<void>): void {
  let said = new Set<string>()
  const look = chore('speak', async () => {
    const muted = fleet.peers.filter((peer) => peer.muted).map(({ id }) => id)
    const { waiting } = fleet
    const unread = fleet.unread ?? []
    said = new Set([...waiting, ...unread].map(({ id }) => id).filter((id) => said.has(id)))
    const requests = waiting.filter(({ id, peer }) => !said.has(id) && !muted.includes(peer))
    const mail = unread.filter(({ id, sender }) => !said.has(id) && !muted.includes(sender))
    const news = [
      ...requests.map((request) => ({ id: request.id, text: sayRequest(request) })),
      ...mail.map(({ id, from, excerpt }) => ({ id, text: sayMail(from, excerpt) })),
    ]
    const [first] = news
    if (!first) return
    const many = news.length > READ_OUT
    for (const { id } of many ? news : [first]) said.add(id)
    await say(many ? sayCounts(requests.length, mail.length) : first.text)
    look()
  })
  fleet.on('changed', look)
}
