/** What transcribers are trained on. */
export const SAMPLE_RATE = 16_000

const HEADER_BYTES = 44

/** A mono WAV file of 16-bit samples, from ones between -1 and 1. */
export function wavOf(samples: Float32Array): Uint8Array<ArrayBuffer> {
  const size = samples.length * 2
  const bytes = new Uint8Array(HEADER_BYTES + size)
  const view = new DataView(bytes.buffer)
  for (const [at, mark] of [
    [0, 'RIFF'],
    [8, 'WAVEfmt '],
    [36, 'data'],
  ] as const)
    bytes.set(new TextEncoder().encode(mark), at)
  const longs = { 4: bytes.length - 8, 16: 16, 24: SAMPLE_RATE, 28: SAMPLE_RATE * 2, 40: size }
  for (const [at, value] of Object.entries(longs)) view.setUint32(Number(at), value, true)
  // Plain samples, one channel, two bytes a frame, 16 bits.
  for (const [at, value] of Object.entries({ 20: 1, 22: 1, 32: 2, 34: 16 }))
    view.setUint16(Number(at), value, true)
  for (const [index, sample] of samples.entries())
    view.setInt16(HEADER_BYTES + index * 2, Math.max(-1, Math.min(1, sample)) * 0x7fff, true)
  return bytes
}
