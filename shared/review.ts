import { z } from 'zod'
import { PeerId, ReviewSetup } from './peer'
import { Receipt, Verdict } from './receipt'
import { FlagValue, Name, word } from './words'

const MAX_GOAL_CHARS = 20_000

export const ReviewId = z.string().regex(/^v_[0-9a-f]{12}$/, 'not a review id')

/** A commit, in any of git's spellings. */
export const Base = FlagValue

export const ReviewOrder = ReviewSetup.partial().extend({
  peer: PeerId,
  /** What the change is meant to do. By default, the start of the peer's latest prompt. */
  goal: word(MAX_GOAL_CHARS).optional(),
  base: Base.optional(),
  /** This one, whatever its family, and no other. */
  reviewer: Name.optional(),
  /** Mails the findings to the peer when they come. */
  send: z.boolean().optional(),
})
export type ReviewOrder = z.infer<typeof ReviewOrder>

/** As it is stored. */
export const ReviewRecord = z.object({
  id: ReviewId,
  peer: PeerId,
  peerName: z.string(),
  goal: z.string(),
  /** What the working tree was compared with, in words. */
  base: z.string(),
  reviewer: z.string(),
  /** Whether the reviewer's family is known to differ from the peer's. */
  crossFamily: z.boolean(),
  effort: ReviewSetup.shape.effort,
  startedAt: z.number(),
  endedAt: z.number().nullable(),
  /** The reviewer's last words, if it failed. */
  failure: z.string().nullable(),
  /** When its findings were mailed to the peer. */
  sentAt: z.number().nullable(),
})
export type ReviewRecord = z.infer<typeof ReviewRecord>

export const Review = ReviewRecord.extend({
  /** Worked out from the files each time. Null while it runs. */
  verdict: Verdict.nullable(),
  reasons: z.array(z.string()),
  receipt: Receipt.nullable(),
  /** Holds its packet, output and receipts. */
  dir: z.string(),
})
export type Review = z.infer<typeof Review>

export const FullReview = Review.extend({ diff: z.string(), findings: z.string() })
export type FullReview = z.infer<typeof FullReview>

/** A program of the owner's that reads a packet on its standard input, and prints its findings. */
export const ReviewerEntry = z
  .strictObject({
    family: Name,
    command: z.array(word(4096)).min(1, 'give the program to run').max(100),
    model: FlagValue.nullable().default(null),
    effort: z.strictObject({ normal: FlagValue, deep: FlagValue }).nullable().default(null),
  })
  .superRefine((entry, context) => {
    // A receipt says what was sent, so a value that no argument carries would make it false.
    for (const field of ['model', 'effort'] as const) {
      const carried = entry.command.slice(1).some((argument) => argument.includes(`{${field}}`))
      if (carried === (entry[field] !== null)) continue
      const message = carried
        ? `the command has {${field}}, so give one`
        : `put {${field}} in the command, where it is to be sent`
      context.addIssue({ code: 'custom', path: [field], message })
    }
  })
export type ReviewerEntry = z.infer<typeof ReviewerEntry>

export const ReviewerList = z.object({
  file: z.string(),
  reviewers: z.array(z.object({ name: z.string(), family: z.string(), builtIn: z.boolean() })),
  problems: z.array(z.string()),
})
export type ReviewerList = z.infer<typeof ReviewerList>

/** Who reviewed, on what. */
export function describeReviewer({ reviewer, receipt, crossFamily }: Review): string {
  const facts = [receipt?.model, receipt?.effort && `${receipt.effort} effort`]
  const family = crossFamily ? 'another family' : 'not cross-family'
  return `${reviewer} (${[...facts, family].filter(Boolean).join(', ')})`
}
