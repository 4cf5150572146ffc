import { z } from 'zod'
import { word } from './words'

/** What the owner may grant a router, and each of its devices. */
export const Power = z.enum(['view', 'approve', 'type'], 'choose from view, approve and type')
export type Power = z.infer<typeof Power>

export const Powers = z.array(Power).max(20)

export const POWER_WORDS: Record<Power, { label: string; hint: string }> = {
  view: { label: 'View', hint: 'Panes, requests, notices and all mail.' },
  approve: { label: 'Approve', hint: 'See requests, and allow or deny them.' },
  type: { label: 'Type', hint: 'Keys and messages to any peer, and so also to a shell.' },
}

export function describePowers(powers: readonly Power[]): string {
  return Power.options.filter((power) => powers.includes(power)).join(', ') || 'nothing'
}

/** Who is behind a router's mail, in the words of the envelope. */
export const Nature = z.enum(
  ['natural', 'absent'],
  'a router carries a person (natural) or a service (absent), and never a model',
)
export type Nature = z.infer<typeof Nature>

const MAX_OPTIONS = 50

export const RouterOptions = z
  .record(z.string().regex(/^[a-z][a-z0-9-]{0,31}$/), word(4096))
  .refine((options) => Object.keys(options).length <= MAX_OPTIONS, `over ${MAX_OPTIONS} of them`)

/** What a runtime of the kind `router` offers. */
export const RouterOffer = z.object({
  purpose: z.string(),
  /** The first is the built-in one's default. */
  natures: z.array(Nature),
  /** The most that it can be granted. */
  powers: Powers,
  /** What is paired with it, such as `a phone`. Null if nothing is. */
  pairs: z.string().nullable(),
  /** Whether it runs the schedules. A fleet has at most one that does. */
  schedules: z.boolean(),
  /** The built-in one shows the owner's mail, and so has none of its own. */
  showsOwnersMail: z.boolean().optional(),
  options: z.array(
    z.object({
      name: z.string(),
      label: z.string(),
      hint: z.string(),
      placeholder: z.string(),
      /** Its value is `yes`, or absent. */
      isSwitch: z.boolean().optional(),
    }),
  ),
  /** The variable that holds its one secret. */
  secret: z.object({ variable: z.string(), label: z.string(), hint: z.string() }).nullable(),
})
export type RouterOffer = z.infer<typeof RouterOffer>

/** What a running router says of itself. */
export const RouterReport = z.object({
  detail: z.string().max(500),
  /** With a pairing code at its end, this is the link that pairs a device. */
  pairAt: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .optional(),
  /** It answers `speech.heard`. */
  transcribes: z.boolean().optional(),
})
export type RouterReport = z.infer<typeof RouterReport>

/** A browser or an account that the owner has paired with a router. */
export const Device = z.object({
  id: z.string(),
  /** The peer that it comes through. */
  router: z.string(),
  name: z.string().trim().min(1, 'give it a name').max(60, 'longer than 60 characters'),
  /** What its router knows it by, such as a user's id or the digest of a token. */
  account: z.string().min(1).max(200),
  /** It has those of them that its router has too. */
  powers: Powers,
  pairedAt: z.number(),
  /** When it last connected. */
  seenAt: z.number(),
})
export type Device = z.infer<typeof Device>

export const Invitation = z.object({
  code: z.string(),
  /** Null if the router has named no address. */
  link: z.string().nullable(),
  expiresAt: z.number(),
})
export type Invitation = z.infer<typeof Invitation>

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(host)
}

export function isLocalLink(link: string): boolean {
  return isLoopback(/^https?:\/\/(\[.*?\]|[^:/]*)/.exec(link)?.[1] ?? '')
}

export const LOCAL_LINK_ADVICE =
  'That address is this machine. From a phone, forward its port with SSH first, or serve it with Tailscale and give that address as the url.'

export const MAX_SPEECH_SECONDS = 60
/** That long in 16-bit mono at 16 kHz, and room for a header. */
export const MAX_SPEECH_BYTES = 2 * 1024 * 1024
