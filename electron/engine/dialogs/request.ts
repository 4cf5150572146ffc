import { randomUUID } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { PLAIN_ASK, SUMMARY_LENGTH } from '#adapters/ask-wording'
import type { ScreenDialog } from '#adapters/contract'
import { Ask, type Decision } from '#shared/approval'
import { excerpt } from '#shared/visible-text'
import { readExpendable } from '../files/record-file'

const KEY_PREFIX = 'dialog:'

export const isDialogKey = (key: string): boolean => key.startsWith(KEY_PREFIX)

/** One appearance of a dialog. The same dialog shown again is another request, with another key. */
const DialogRequest = z.object({
  key: z.string(),
  askedAt: z.number(),
  ask: Ask,
  dialog: z.object({ wording: z.string(), options: z.array(z.object({ label: z.string() })) }),
})
export type DialogRequest = z.infer<typeof DialogRequest>

export function newRequest(
  { title, text, wording, options }: ScreenDialog,
  plan: string | null,
  rest: Pick<Ask, 'cwd' | 'handling' | 'details'>,
): DialogRequest {
  const labels = options.map(({ label }) => label)
  const shown =
    plan === null
      ? ({ kind: 'dialog', tool: 'Dialog', content: text, options: labels } as const)
      : ({ kind: 'plan', tool: 'Plan', content: plan } as const)
  const summary = excerpt(plan ?? title, SUMMARY_LENGTH)
  const ask: Ask = { ...PLAIN_ASK, ...rest, ...shown, summary }
  return { key: KEY_PREFIX + randomUUID(), askedAt: Date.now(), ask, dialog: { wording, options } }
}

/** A plan's card has no options, so its approval stands for the one that the dialog has for that. */
export function asChoice(decision: Decision, shown: ScreenDialog | null): Decision {
  if (decision.verdict !== 'allow' || shown?.purpose.type !== 'plan') return decision
  return { verdict: 'choose', option: shown.purpose.option }
}

/**
 * Keeps an undecided request for the next engine. It is forgotten before a decision is stored,
 * so no engine ever carries out an earlier one's decision on what may be a later dialog.
 */
export class RequestFile {
  readonly #path: string

  constructor(dir: string) {
    this.#path = join(dir, 'dialog.json')
  }

  /** Losing it costs only a new card for the same dialog. */
  read(): DialogRequest | null {
    return readExpendable(this.#path, DialogRequest)
  }

  write(request: DialogRequest): void {
    try {
      writeFileSync(this.#path, JSON.stringify(request), { mode: 0o600 })
    } catch {
      // On a full disk the dialog must still get its card.
    }
  }

  forget(): void {
    rmSync(this.#path, { force: true })
  }
}
