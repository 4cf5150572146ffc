import { create } from 'zustand'
import { type Layout, parseLayout } from './saved-layout'

const STORAGE_KEY = 'layout'

/** What the window remembers from one run to the next. */
export const useLayout = create<Layout>(() => parseLayout(localStorage.getItem(STORAGE_KEY)))

useLayout.subscribe((layout) => localStorage.setItem(STORAGE_KEY, JSON.stringify(layout)))
