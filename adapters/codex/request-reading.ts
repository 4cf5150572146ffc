import type { Ask, Decision } from '#shared/approval'
import type { Shown } from '../ask-wording'

/** A request that is understood: how it is shown, and how it is answered. */
export interface Reading {
  shown: Shown & Pick<Ask, 'tool'>
  /** The item whose end tells how the request was answered, if one does. */
  item?: string
  /** The result has room for a denial's reason. */
  carriesReason?: true
  /** Never grants anything for the session. Throws a `Refusal` for answers that do not fit. */
  result(decision: Decision): object
}
