import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

interface FoldProps {
  label: string
  /** What it holds, shown while it is closed. */
  summary?: string
  startOpen?: boolean
  /** A problem is never out of sight. */
  hasProblem: boolean
  children: ReactNode
}

export function Fold({ label, summary, startOpen, hasProblem, children }: FoldProps): ReactNode {
  const [open, setOpen] = useState(startOpen ?? false)
  if (!open && hasProblem) setOpen(true)
  return (
    <>
      <button
        type="button"
        className="peer-more"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <ChevronRight />
        {label}
        {!open && summary && <span className="truncate">{summary}</span>}
      </button>
      {open && children}
    </>
  )
}
