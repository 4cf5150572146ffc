import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import type { Core } from '../core'
import { newId } from '../ids'
import type { Connection } from '../server/hub'

const MAX_TRANSCRIPTIONS = 4
/** Longer than the built-in router gives its command. */
const ANSWER_MS = 150_000

type Answer = Omit<Params<'speech.transcribed'>, 'id'>

function isWav(audio: Buffer): boolean {
  return audio.toString('latin1', 0, 4) === 'RIFF' && audio.toString('latin1', 8, 12) === 'WAVE'
}

/** Hands the owner's speech to the router that transcribes, and its answer back. Nothing is kept. */
export function serveSpeech(
  { hub, home }: Pick<Core, 'hub' | 'home'>,
  transcriber: () => { peer: string; connection: Connection } | undefined,
): void {
  const open = new Map<string, { connection: Connection; settle(answer: Answer): void }>()

  hub.handle('speech.transcribed', ({ id, ...answer }, connection) => {
    const asked = open.get(id)
    if (asked?.connection === connection) asked.settle(answer)
  })

  hub.handle('speech.transcribe', async (params) => {
    const audio = Buffer.from(params.audio, 'base64')
    if (!isWav(audio)) throw new Refusal('invalid', 'That is not a WAV file.')
    const router = transcriber()
    if (!router)
      throw new Refusal(
        'not-found',
        'No router transcribes. Give the voice router a transcriber command in Settings.',
      )
    if (open.size >= MAX_TRANSCRIPTIONS)
      throw new Refusal('conflict', 'The transcriber is busy. Try again in a moment.')

    const { connection, peer } = router
    const id = newId('t')
    const file = join(home.launchDir(peer), `${id}.wav`)
    let settle = (_: Answer): void => {}
    const answer = new Promise<Answer>((resolve) => {
      settle = resolve
    })
    const fail = (problem: string) => (): void => settle({ text: '', problem })
    const gone = fail('Its router has ended.')
    const cancel = patience(ANSWER_MS, fail('Its router gave no answer.'))
    open.set(id, { connection, settle })
    connection.gone.addEventListener('abort', gone)
    try {
      await writeFile(file, audio, { mode: 0o600 })
      hub.tell(connection, 'speech.heard', { id, file })
      const { text, problem } = await answer
      if (problem) throw new Refusal('failed', `Nothing was transcribed. ${problem}`)
      return text
    } finally {
      cancel()
      open.delete(id)
      connection.gone.removeEventListener('abort', gone)
      await rm(file, { force: true })
    }
  })
}
