import type { ReactNode } from 'react'
import { withoutTilde, withTilde } from '#shared/paths'
import { desktop } from '../bridge'
import { Button } from '../controls/Button'
import { TextField } from '../controls/Field'
import { useUserHome } from '../state/fleet'
import { toastError } from '../state/toasts'

interface PathFieldProps {
  label: string
  kind: 'folder' | 'file'
  value: string
  placeholder?: string
  hint?: ReactNode
  problem?: string | undefined
  suggestions?: readonly string[]
  onChange(path: string): void
  /** Called after `onChange` when the path came from the picker, and so is complete. */
  onPick?(path: string): void
}

export function PathField({ kind, onPick, ...field }: PathFieldProps): ReactNode {
  const home = useUserHome()
  const pick = async (): Promise<void> => {
    const start = withoutTilde(field.value || '~', home)
    const path = await desktop.call(`pick.${kind}`, { title: field.label, start })
    if (path === null) return
    field.onChange(withTilde(path, home))
    onPick?.(path)
  }
  const trailing = (
    <Button aria-label={`Choose a ${kind}`} onClick={() => pick().catch(toastError)}>
      Choose…
    </Button>
  )
  return <TextField mono trailing={trailing} {...field} />
}
