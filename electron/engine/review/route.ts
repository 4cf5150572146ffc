import type { ReviewSetup } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import type { Candidate, Dispatch } from './reviewers'

export interface Route {
  reviewer: string
  dispatch: Dispatch
  crossFamily: boolean
  /** Why this is not the review that was asked for, if it is not. */
  fallback: string | null
}

interface Wish extends Pick<ReviewSetup, 'family'> {
  reviewer?: string | undefined
  /** The peer's family, if that is known. */
  own: string | null
}

const UNKNOWN_FAMILY = "the peer's model family is not known, so the reviewer's may be the same"

/** The first reviewer that can run, of the other family before any of the peer's own. */
export async function chooseRoute(
  all: Candidate[],
  { family, reviewer, own }: Wish,
): Promise<Route> {
  const same = all.filter((candidate) => candidate.family === own)
  const others = all.filter((candidate) => candidate.family !== own)
  const named = all.filter(({ name }) => name === reviewer)
  if (reviewer && named.length === 0)
    throw new Refusal('not-found', `There is no reviewer ${reviewer}. See: muster reviewers`)
  if (!reviewer && family === 'same' && own === null)
    throw new Refusal('invalid', "The peer's model family is not known. Name a reviewer instead.")

  const obstacles: string[] = []
  for (const candidate of reviewer ? named : family === 'same' ? same : [...others, ...same]) {
    try {
      const dispatch = await candidate.prepare()
      const crossFamily = own !== null && candidate.family !== own
      const asAsked = Boolean(reviewer) || family === 'same' || crossFamily
      const cause = `${obstacles.join('; ')}, so the peer's own family reviewed`.slice(-1000)
      const fallback = asAsked ? null : own === null ? UNKNOWN_FAMILY : cause
      return { reviewer: candidate.name, dispatch, crossFamily, fallback }
    } catch (error) {
      obstacles.push(messageOf(error).replace(/\.$/, ''))
    }
  }
  throw new Refusal('failed', `No reviewer can run: ${obstacles.join('; ')}. See: muster doctor`)
}
