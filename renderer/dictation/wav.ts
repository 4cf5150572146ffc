/** What transcribers are trained on. */
export const SAMPLE_RATE = 16_000

const HEADER_BYTES = 44

/** A mono WAV file of 16-bit samples, from ones between -1 and 1. */
export function wavOf(samples: Float32Array): Uint8Array<ArrayBuffer> {
  const size = samples.length * 2
  const bytes = new Uint8Array(HEADER_BYTES + size)
  const view = new DataView(bytes.buffer)
  const mark = (at: number, text: string): void => bytes.set(new TextEncoder().encode(text), at)
  mark(0, 'RIFF')
  view.setUint32(4, bytes.length - 8, true) // The size of the rest
  mark(8, 'WAVEfmt ')
  view.setUint32(16, 16, true) // The size of the format
  view.setUint16(20, 1, true) // Plain samples
  view.setUint16(22, 1, true) // Channels
  view.setUint32(24, SAMPLE_RATE, true)
  view.setUint32(28, SAMPLE_RATE * 2, true) // Bytes a second
  view.setUint16(32, 2, true) // Bytes a frame
  view.setUint16(34, 16, true) // Bits a sample
  mark(36, 'data')
  view.setUint32(40, size, true)
  for (const [index, sample] of samples.entries())
    view.setInt16(HEADER_BYTES + index * 2, Math.max(-1, Math.min(1, sample)) * 0x7fff, true)
  return bytes
}
