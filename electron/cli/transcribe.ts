import { readFileSync, statSync } from 'node:fs'
import type { Command } from 'commander'
import { Refusal } from '#shared/refusal'
import { MAX_SPEECH_BYTES } from '#shared/router'
import { causeOf } from '../engine/files/text'
import { withEngine } from './connection'
import { dataCommand, type JsonOption, print } from './output'

function readAudio(file: string): string {
  try {
    const stats = statSync(file)
    if (!stats.isFile()) throw new Error('it is not a regular file')
    if (stats.size > MAX_SPEECH_BYTES) throw new Error('it is over 2 MB')
    return readFileSync(file, 'base64')
  } catch (error) {
    throw new Refusal('invalid', `Cannot read ${file}: ${causeOf(error)}.`)
  }
}

export function addTranscribeCommand(program: Command): void {
  dataCommand(
    program,
    'transcribe <file>',
    "print what the voice router's transcriber hears in a WAV file",
  ).action(async (file: string, options: JsonOption) => {
    const audio = readAudio(file)
    const text = await withEngine((engine) => engine.call('speech.transcribe', { audio }))
    print(options, { text }, text)
  })
}
