import { randomInt } from 'node:crypto'
import { Refusal } from '#shared/refusal'
import type { Power } from '#shared/router'

export const CODE_MS = 5 * 60_000
/** Against 50 bits, so a guess has one chance in 10^13 before the code is void. */
export const MAX_WRONG_CODES = 20

/** No two of them look alike. */
const LETTERS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ'
const CODE_LENGTH = 10

interface Open {
  code: string
  powers: Power[]
  madeAt: number
  wrong: number
}

/** As a person may type it. */
function tidied(code: string): string {
  return code.toUpperCase().replace(/[\s-]/g, '').replace(/O/g, '0').replace(/[IL]/g, '1')
}

/** The one open pairing code of each router. None outlasts the engine. */
export class Invitations {
  readonly #open = new Map<string, Open>()

  make(router: string, powers: Power[], now: number): { code: string; expiresAt: number } {
    const code = Array.from({ length: CODE_LENGTH }, () => LETTERS[randomInt(32)]).join('')
    this.#open.set(router, { code, powers, madeAt: now, wrong: 0 })
    return { code, expiresAt: now + CODE_MS }
  }

  withdraw(code: string): void {
    for (const [router, open] of this.#open) if (open.code === code) this.#open.delete(router)
  }

  /** Gives what the code grants, once. The refusal tells a guesser nothing. */
  redeem(router: string, code: string, now: number): Power[] {
    const open = this.#open.get(router)
    const current = open && now >= open.madeAt && now < open.madeAt + CODE_MS
    const right = current && open.code === tidied(code)
    if (!current || right || ++open.wrong >= MAX_WRONG_CODES) this.#open.delete(router)
    if (right) return open.powers
    throw new Refusal(
      'forbidden',
      'That code is wrong, used or too old. Make a new one in Settings, or with: muster device pair',
    )
  }
}
