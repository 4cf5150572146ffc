import { expect, test } from 'vitest'
import { z } from 'zod'
import { RelaySetup } from '#shared/relay'
import { newCredential, seal, unseal } from './credential'
import { addressOf } from './server-files'

test('a message opens only with the key and the subject that it was sealed for', async () => {
  const [own, other] = [await newCredential(), await newCredential()]
  const data = seal('job.a.w.console', 'make', own.signingKey)
  const open = (subject, bytes, { keys }) =>
    unseal({ subject, data: bytes }, keys.signer, z.string())
  expect(open('job.a.w.console', data, own)).toBe('make')
  expect(open('job.a.w.console', data, other)).toBeNull()
  expect(open('job.b.w.console', data, own)).toBeNull()
  expect(open('job.a.w.console', data.with(-2, 0x61), own)).toBeNull()
})

test('mail in the clear stays on loopback, unless that is waived', () => {
  const address = (setup) => () => addressOf(RelaySetup.parse(setup))
  expect(address({ listen: '[::1]:4222' })()).toMatchObject({ server: '[::1]:4222', tls: false })
  expect(address({ listen: '0.0.0.0:4222' })).toThrow(/also give --url/)
  expect(address({ listen: '0.0.0.0:4222', url: '127.0.0.1:4222' })).toThrow(/needs TLS/)
  expect(address({ url: 'relay.invalid:4222' })).toThrow(/needs TLS/)
  expect(address({ listen: 'relay.invalid:4222', insecure: true })().tls).toBe(false)
  for (const listen of ['4222', 'a:0', 'a:1/b', 'a b:1', 'u@a:1'])
    expect(address({ listen })).toThrow(/HOST:PORT/)
})
