import type { Refusal } from '../refusal'
import { patience } from '../time/patience'
import { type Cancel, later } from '../time/timer'
import type { Link } from './frames'

/** An engine that has said nothing for a whole period is asked something. */
export const PULSE_MS = 2000
/** A client counts its own calls from 1. */
const PROBE_ID = 0

/**
 * A link that closes if its engine is there but does not answer, which no socket reports. Calls
 * may take as long as they take, since any frame is a sign of life. `silent` gives the reason.
 */
export function withPulse(link: Link, silenceMs: number, silent: () => Refusal): Link {
  let stop: Cancel = () => {}
  let open = true
  let closing = false
  return {
    send: (frame) => link.send(frame),
    close() {
      closing = true
      stop()
      link.close()
    },
    listen(listener) {
      let state: 'heard' | 'quiet' | 'asked' = 'quiet'
      const end = (why?: Refusal): void => {
        if (!open) return
        open = false
        stop()
        listener.closed(why)
      }
      const rest = (): void => {
        state = 'quiet'
        if (!closing) stop = later(PULSE_MS, () => (state === 'heard' ? rest() : ask()))
      }
      const ask = (): void => {
        state = 'asked'
        stop = patience(silenceMs, () => {
          end(silent())
          link.close()
        })
        link.send({ type: 'call', id: PROBE_ID, name: 'engine.info', params: {} })
      }
      rest()
      link.listen({
        closed: end,
        frame(frame) {
          if (!open) return
          if (state === 'asked') {
            stop()
            rest()
          } else state = 'heard'
          if (!('id' in frame) || frame.id !== PROBE_ID) listener.frame(frame)
        },
      })
    },
  }
}
