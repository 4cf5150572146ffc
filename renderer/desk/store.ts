import { create } from 'zustand'
import type { Client } from '#shared/protocol/client'
import { type Answer, useQuery } from '../state/query'

/** What the middle of the tab shows. */
export type Page =
  | { type: 'board' }
  | { type: 'task'; ref: string }
  | { type: 'seat'; address: string }
  | { type: 'thread'; id: string }

interface DeskView {
  project: string | null
  page: Page
  filter: string
}

export const useDesk = create<DeskView>(() => ({
  project: null,
  page: { type: 'board' },
  filter: '',
}))

export function show(page: Page): void {
  useDesk.setState({ page })
}

/** Asks again whenever the Desk changes. */
export function useDeskQuery<T>(key: string, ask: (client: Client) => Promise<T>): Answer<T> {
  return useQuery(key, ask, { on: 'desk.changed' })
}
