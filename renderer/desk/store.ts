import { create } from 'zustand'
import type { Board } from '#shared/desk/pages'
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

/** A project whose own file is broken still has its tasks and seats. */
export function projectsOn(board: Board): string[] {
  const named = [...board.tasks, ...board.seats].map((one) => one.project)
  return [...new Set([...board.projects.map(({ name }) => name), ...named])]
}

export function shownProject(board: Board, chosen: string | null): string | undefined {
  const projects = projectsOn(board)
  return projects.find((name) => name === chosen) ?? projects[0]
}

export function show(page: Page): void {
  useDesk.setState({ page })
}

/** Asks again whenever the Desk changes. */
export function useDeskQuery<T>(key: string, ask: (client: Client) => Promise<T>): Answer<T> {
  return useQuery(key, ask, { on: 'desk.changed' })
}
