import type { ReactNode } from 'react'
import type { PeerConfig } from '#shared/peer'
import { Choice } from '../controls/Field'

interface ProgramPromptProps {
  mode: PeerConfig['promptMode']
  hint?: string
  onChange(mode: PeerConfig['promptMode']): void
}

/** A program has no prompt of its own to add to or replace, so it is given one or it is not. */
export function ProgramPrompt({ mode, hint, onChange }: ProgramPromptProps): ReactNode {
  return (
    <Choice
      type="checkbox"
      label="Give it the composed prompt"
      hint={hint}
      checked={mode !== 'none'}
      onChange={(given) => onChange(given ? 'append' : 'none')}
    />
  )
}
