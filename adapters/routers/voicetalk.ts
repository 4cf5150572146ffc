import { routerAdapter } from './adapter'

/** Each reads what it is to say from its standard input. */
export const SYSTEM_SPEECH = process.platform === 'darwin' ? 'say' : 'espeak-ng --stdin'

export const voicetalk = routerAdapter({
  id: 'voicetalk',
  label: 'Voice',
  purpose: 'Speaks approvals and your mail, and lets you dictate messages. It never approves.',
  description: 'Reads what you send here aloud to the owner. Keep it short.',
  natures: ['natural', 'absent'],
  powers: ['view'],
  pairs: null,
  schedules: false,
  secret: null,
  options: [
    {
      name: 'speak',
      label: 'Speech command',
      hint: 'It gets the text on its standard input.',
      placeholder: SYSTEM_SPEECH,
    },
    {
      name: 'transcribe',
      label: 'Transcriber command',
      hint: 'It prints what is said in the WAV file {file}. With one, message boxes get a microphone.',
      placeholder: 'whisper-cli -m ~/ggml-base.en.bin -nt -np -f {file}',
    },
  ],
})
