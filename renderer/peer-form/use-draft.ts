import { useState } from 'react'
import { flushSync } from 'react-dom'
import type { Draft, Problems } from './draft'

interface DraftState {
  draft: Draft
  problems: Problems
  change(changes: Partial<Draft>): void
  /** Shows these problems and goes to the first. Returns whether there were none. */
  accept(problems: Problems): boolean
}

export function useDraft(initial: () => Draft): DraftState {
  const [draft, setDraft] = useState(initial)
  const [problems, setProblems] = useState<Problems>({})
  return {
    draft,
    problems,
    change: (changes) => {
      setDraft((before) => ({ ...before, ...changes }))
      setProblems((before) =>
        Object.fromEntries(Object.entries(before).filter(([field]) => !(field in changes))),
      )
    },
    accept: (found) => {
      flushSync(() => setProblems(found))
      document.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus()
      return Object.keys(found).length === 0
    },
  }
}
