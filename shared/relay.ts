import { z } from 'zod'
import { AbsolutePath, Name } from './words'

export const RelaySetup = z.object({
  listen: z.string().max(300).default('127.0.0.1:4222'),
  /** The address that every machine connects to, if that is not `listen`. */
  url: z.string().max(300).optional(),
  /** PEM files on the relay's machine. `ca` is needed unless every machine trusts the certificate. */
  cert: AbsolutePath.optional(),
  key: AbsolutePath.optional(),
  ca: AbsolutePath.optional(),
  /** Waives TLS beyond loopback. */
  insecure: z.boolean().default(false),
})
export type RelaySetup = z.infer<typeof RelaySetup>

export const RelayAddress = z.object({
  server: z.string().max(300),
  tls: z.boolean(),
  ca: z.string().max(100_000).nullable(),
})
export type RelayAddress = z.infer<typeof RelayAddress>

/** The public halves of a machine's credential: for the server, and for what it signs. */
export const RelayKeys = z.object({
  user: z.string().regex(/^U[A-Z2-7]{55}$/),
  signer: z.base64().max(200),
})
export type RelayKeys = z.infer<typeof RelayKeys>

export const RelayPlace = RelayAddress.extend({ name: Name, consoleSigner: RelayKeys.shape.signer })
export type RelayPlace = z.infer<typeof RelayPlace>

export const RelayStatus = z.object({
  server: z.string(),
  tls: z.boolean(),
  /** The host that runs it. Only the console knows. */
  keeper: z.string().nullable(),
  connected: z.boolean(),
  problem: z.string().nullable(),
  /** Hosts that are online and do not reach it, so that their mail waits. Only the console knows. */
  cutOff: z.array(z.object({ host: z.string(), problem: z.string().nullable() })).default([]),
})
export type RelayStatus = z.infer<typeof RelayStatus>

export function describeCutOff({ host, problem }: RelayStatus['cutOff'][number]): string {
  return `${host} does not reach the relay, so its mail waits. ${problem ?? ''}`.trim()
}
