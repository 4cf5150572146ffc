import { MAX_SPEECH_SECONDS } from '#shared/router'
import { SAMPLE_RATE, wavOf } from './wav'

/** Less is a slip of the finger. */
const SHORTEST_SECONDS = 0.3

const PROBLEMS: Record<string, string> = {
  NotAllowedError:
    'The microphone may not be used. Allow it in the settings of your system or browser.',
  NotFoundError: 'No microphone is found.',
}

async function openMicrophone(): Promise<MediaStream> {
  if (!navigator.mediaDevices)
    throw new Error('A browser gives the microphone only to HTTPS or loopback.')
  return navigator.mediaDevices.getUserMedia({ audio: true }).catch((error: DOMException) => {
    throw new Error(PROBLEMS[error.name] ?? `The microphone cannot be opened: ${error.message}`)
  })
}

function base64Of(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new FileReader()
  reader.readAsDataURL(new Blob([bytes]))
  return new Promise((resolve) => {
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '')
  })
}

/** Listens until `released` aborts, and gives a WAV file in base64. Null if that was too short. */
export async function record(released: AbortSignal, begun: () => void): Promise<string | null> {
  const stream = await openMicrophone()
  const parts: Blob[] = []
  try {
    if (released.aborted) return null
    const recorder = new MediaRecorder(stream)
    recorder.ondataavailable = ({ data }) => parts.push(data)
    const stop = (): void => recorder.stop()
    const timer = setTimeout(stop, MAX_SPEECH_SECONDS * 1000)
    released.addEventListener('abort', stop)
    recorder.start()
    begun()
    await new Promise((resolve) => recorder.addEventListener('stop', resolve))
    clearTimeout(timer)
  } finally {
    for (const track of stream.getTracks()) track.stop()
  }
  // Decoding resamples to the context's rate. It fails for a recording with no frame in it.
  const sound = await new OfflineAudioContext(1, 1, SAMPLE_RATE)
    .decodeAudioData(await new Blob(parts).arrayBuffer())
    .catch(() => null)
  if (!sound || sound.duration < SHORTEST_SECONDS) return null
  return base64Of(wavOf(sound.getChannelData(0).subarray(0, MAX_SPEECH_SECONDS * SAMPLE_RATE)))
}
