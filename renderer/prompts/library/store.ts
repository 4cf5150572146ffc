import { create } from 'zustand'
import { showTab } from '../../state/view'
import type { Entry } from '../entries'

interface LibraryView {
  query: string
  /** The search field is to take the keyboard, once it is there. */
  summoned: boolean
  dragged: Entry | null
}

export const useLibrary = create<LibraryView>(() => ({ query: '', summoned: false, dragged: null }))

export function searchLibrary(): void {
  showTab('prompts')
  useLibrary.setState({ summoned: true })
}
