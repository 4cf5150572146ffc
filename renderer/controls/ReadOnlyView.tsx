import type { ReactNode } from 'react'
import { readOnly, useTextView } from './text-view'

export function ReadOnlyView({ label, text }: { label: string; text: string }): ReactNode {
  const [mount] = useTextView(label, text, () => readOnly)
  return <div className="text-view" ref={mount} />
}
