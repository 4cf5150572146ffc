import { expect, test } from 'vitest'
import { wavOf } from './wav'

test('samples are clipped to 16 bits, behind the header of a mono file at 16 kHz', () => {
  const text = String.fromCharCode(...wavOf(new Float32Array([0, 2, -2])))
  expect(text).toBe(
    [
      'RIFF\x2a\0\0\0WAVE',
      'fmt \x10\0\0\0\x01\0\x01\0\x80\x3e\0\0\0\x7d\0\0\x02\0\x10\0',
      'data\x06\0\0\0\0\0\xff\x7f\x01\x80',
    ].join(''),
  )
})
