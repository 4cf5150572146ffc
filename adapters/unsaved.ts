/** What a reload can wait for, in the same words for every runtime. */
export const UNSAVED = {
  draft: 'the draft in its pane',
  /** Whatever hides the composer may hide a draft, or be one. */
  hidden: 'its pane to return to the prompt',
  command: 'a command in the background',
  subagent: 'its subagents',
} as const

export function unsavedIn(composer: 'absent' | 'empty' | 'draft'): string | null {
  return { absent: UNSAVED.hidden, draft: UNSAVED.draft, empty: null }[composer]
}
