import { create } from 'zustand'
import type { Message } from '#shared/message'
import { countOf } from '#shared/wording'
import { engine } from '../bridge'
import { toast } from '../state/toasts'
import { type Draft, EMPTY_DRAFT, letterOf } from './letter'

/** The place of the box under the map. */
export const NEW_MESSAGE = 'new'

interface Kept extends Draft {
  /** New at each edit, so that trying again sends once even if the first try got through unseen. */
  key: string
}

/** By the place of their box. They last as long as the window. */
const useDrafts = create<Record<string, Kept | undefined>>(() => ({}))

export interface Writing {
  draft: Kept
  change(changes: Partial<Draft>): void
  /** Adds to the body as it is by then. */
  append(text: string): void
  /** Empties the box once the letter is stored, and otherwise keeps it all. */
  send(): Promise<Message[]>
}

/** `to` is whom the draft is for until the owner says otherwise. */
export function useWriting(place: string, to: string[]): Writing {
  const blank = { ...EMPTY_DRAFT, to, key: '' }
  const current = (): Kept => useDrafts.getState()[place] ?? blank
  const change = (changes: Partial<Draft>): void =>
    useDrafts.setState({ [place]: { ...current(), ...changes, key: crypto.randomUUID() } })
  return {
    draft: useDrafts((drafts) => drafts[place]) ?? blank,
    change,
    append: (text) => change({ body: current().body.replace(/\S$/, '$& ') + text }),
    send: async () => {
      const draft = current()
      const sent = await engine.call('mail.send', { ...letterOf(draft), key: draft.key })
      if (current() === draft) useDrafts.setState({ [place]: undefined })
      return sent
    },
  }
}

export function useHasDraft(place: string): boolean {
  return useDrafts((drafts) => Boolean(drafts[place]?.body.trim()))
}

export function confirmSent(sent: Message[]): void {
  const whom =
    sent.length > 3 ? countOf(sent.length, 'recipient') : sent.map(({ to }) => to).join(', ')
  toast('confirmation', `Message queued for ${whom}.`)
}
