import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify } from 'node:crypto'
import { z } from 'zod'
import { parseJson } from '#shared/json'
import { RelayKeys, RelayPlace } from '#shared/relay'

const SIGNATURE_BYTES = 64

/** A machine's own. A new field needs a default. */
export const Credential = z.object({
  keys: RelayKeys,
  seed: z.string(),
  signingKey: z.string(),
  place: RelayPlace.nullable(),
})
export type Credential = z.infer<typeof Credential>

export async function newUser(): Promise<{ user: string; seed: string }> {
  const pair = (await import('@nats-io/transport-node')).nkeys.createUser()
  return { user: pair.getPublicKey(), seed: new TextDecoder().decode(pair.getSeed()) }
}

export async function newCredential(): Promise<Credential> {
  const { user, seed } = await newUser()
  const { publicKey, privateKey } = generateKeyPairSync('ed25519')
  const signer = publicKey.export({ type: 'spki', format: 'der' }).toString('base64')
  const signingKey = privateKey.export({ type: 'pkcs8', format: 'der' }).toString('base64')
  return { keys: { user, signer }, seed, signingKey, place: null }
}

const signed = (subject: string, json: Uint8Array): Buffer =>
  Buffer.concat([Buffer.from(`${subject}\n`), json])

/**
 * The server holds each machine to its own subjects. The signature holds the server's machine too,
 * which is only a host, and must not be able to write as the console.
 */
export function seal(subject: string, value: unknown, signingKey: string): Buffer {
  const json = Buffer.from(JSON.stringify(value))
  const key = createPrivateKey({
    key: Buffer.from(signingKey, 'base64'),
    type: 'pkcs8',
    format: 'der',
  })
  return Buffer.concat([sign(null, signed(subject, json), key), json])
}

/** Null unless it was sealed with that key for that subject, and has that shape. */
export function unseal<T>(
  { subject, data }: { subject: string; data: Uint8Array },
  signer: string | null,
  schema: z.ZodType<T>,
): T | null {
  if (signer === null) return null
  const json = data.subarray(SIGNATURE_BYTES)
  try {
    const key = createPublicKey({ key: Buffer.from(signer, 'base64'), type: 'spki', format: 'der' })
    if (!verify(null, signed(subject, json), key, data.subarray(0, SIGNATURE_BYTES))) return null
  } catch {
    return null
  }
  return schema.safeParse(parseJson(new TextDecoder().decode(json))).data ?? null
}
