import { useState } from 'react'
import type { Approval } from '#shared/approval'
import { takesPlainVerdict } from './verdicts'

/** An id that names no selectable card is ignored. */
export interface Selection {
  approvals: Approval[]
  /** Changes whenever `approvals` holds other requests. */
  signature: string
  toggle(id: string | undefined): void
  add(ids: (string | undefined)[]): void
  addAll(): void
  clear(): void
}

/** It holds ids, so a request that arrives later is never part of it, and one that ends drops out. */
export function useSelection(waiting: Approval[]): Selection {
  const [ids, setIds] = useState<string[]>([])
  const selectable = waiting.filter(takesPlainVerdict)
  const keep = (wanted: (id: string) => boolean): void =>
    setIds(selectable.map(({ id }) => id).filter(wanted))
  const approvals = selectable.filter(({ id }) => ids.includes(id))
  return {
    approvals,
    signature: approvals.map(({ id }) => id).join(),
    toggle: (toggled) => keep((id) => ids.includes(id) !== (id === toggled)),
    add: (added) => keep((id) => ids.includes(id) || added.includes(id)),
    addAll: () => keep(() => true),
    clear: () => setIds([]),
  }
}
