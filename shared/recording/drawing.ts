/** A string (OSC, DCS and their kin), a CSI, any other escape, or a control that acts alone. */
const SEQUENCE =
  /\x1b(?:[\]PX^_k][^\x07\x18\x1a\x1b]*\x07?|\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)|[\x05\x07\x80-\x9f]/g
const OPEN_STRING = /^\x1b[\]PX^_k][^\x07]*$/
const OPEN_ESCAPE = /^\x1b(?:\[[0-?]*)?[ -/]*$/
const DRAWS = /^\x1b(?:[78DEHMc]|[()][0AB]|#8|\[[\d;:]*[@A-MPSTXZ`abdefgmrsu]|\[4[hl]|\[\d? q)$/
const PRIVATE_MODES = /^\x1b\[\?([\d;]+)([hl])$/
/** Origin, wrapping, the cursor, the alternate screen and synchronized frames. */
const DRAWING_MODES = new Set(['6', '7', '25', '47', '1047', '1048', '1049', '2026'])
/** No real escape is this long. */
const MAX_CARRIED = 256

/**
 * Lets through only what draws: no query, link, title, bell, clipboard access or input mode. A
 * sequence that is split between two pieces comes out whole with the second.
 */
export class DrawingFilter {
  #carried = ''

  pass(piece: string): string {
    const text = this.#carried + piece
    this.#carried = ''
    return text.replace(SEQUENCE, (sequence: string, offset: number) => {
      if (offset + sequence.length === text.length) this.#carried = openPartOf(sequence)
      return harmless(sequence)
    })
  }
}

function openPartOf(sequence: string): string {
  if (OPEN_STRING.test(sequence)) return sequence.slice(0, 2)
  return sequence.length <= MAX_CARRIED && OPEN_ESCAPE.test(sequence) ? sequence : ''
}

function harmless(sequence: string): string {
  if (DRAWS.test(sequence)) return sequence
  const [, modes = '', action] = PRIVATE_MODES.exec(sequence) ?? []
  const kept = modes.split(';').filter((mode) => DRAWING_MODES.has(mode))
  return kept.length > 0 ? `\x1b[?${kept.join(';')}${action}` : ''
}
