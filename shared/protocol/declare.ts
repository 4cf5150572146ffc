import { z } from 'zod'
import { PeerId } from '../peer'
import type { Power } from '../router'
import { Name } from '../words'

/**
 * A `guest` is an agent that Muster did not launch, and may use the mail and nothing else. A
 * `device` is what the owner has paired with a `router`.
 */
export type Role = 'owner' | 'peer' | 'guest' | 'router' | 'device'

export interface Command<P extends z.ZodType = z.ZodType, R extends z.ZodType = z.ZodType> {
  callers: readonly Role[]
  /** A router or a device may also call it if it has been granted one of these. */
  powers?: readonly Power[]
  params: P
  result: R
}

export const callableBy =
  (...callers: Role[]) =>
  <P extends z.ZodType, R extends z.ZodType>(params: P, result: R): Command<P, R> => ({
    callers,
    params,
    result,
  })

export const owner = callableBy('owner')
export const ownerOrPeer = callableBy('owner', 'peer')
export const router = callableBy('router')
/** All who have a mailbox. */
export const anyone = callableBy('owner', 'peer', 'guest', 'router')

export function granted<C extends Command>(powers: Power[], command: C): C {
  return { ...command, powers }
}

export const None = z.object({})
export const Done = z.void()
export const OnePeer = z.object({ peer: PeerId })
export const OneId = z.object({ id: z.string() })
export const OneName = z.object({ name: Name })
