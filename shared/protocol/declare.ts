import { z } from 'zod'
import { PeerId } from '../peer'

/** A `guest` is an agent that Muster did not launch. It may use the mail and nothing else. */
export type Role = 'owner' | 'peer' | 'guest'

export interface Command<P extends z.ZodType = z.ZodType, R extends z.ZodType = z.ZodType> {
  callers: readonly Role[]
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
export const anyone = callableBy('owner', 'peer', 'guest')

export const None = z.object({})
export const Done = z.void()
export const OnePeer = z.object({ peer: PeerId })
export const OneId = z.object({ id: z.string() })
