import '@fontsource-variable/inter/index.css'
import '@fontsource/jetbrains-mono/400.css'
import '@fontsource/jetbrains-mono/400-italic.css'
import '@fontsource/jetbrains-mono/700.css'
import '@fontsource/jetbrains-mono/700-italic.css'
import '@fontsource/noto-sans-symbols/symbols-400.css'
import '@fontsource/noto-sans-symbols-2/symbols-400.css'
import './tokens.css'
import './toggles.css'
import { create } from 'zustand'
import { useFleet } from '../state/fleet'

export type Theme = 'dark' | 'light'

const systemIsLight = matchMedia('(prefers-color-scheme: light)')

function wantedTheme(): Theme {
  const { theme } = useFleet.getState().settings
  if (theme !== 'system') return theme
  return systemIsLight.matches ? 'light' : 'dark'
}

export const useTheme = create<Theme>(wantedTheme)

/** The document changes before the store, so a terminal that reads the variables sees new ones. */
export function followTheme(): void {
  const apply = (): void => {
    const theme = wantedTheme()
    if (document.documentElement.dataset.theme === theme) return
    document.documentElement.dataset.theme = theme
    useTheme.setState(theme, true)
  }
  apply()
  systemIsLight.addEventListener('change', apply)
  useFleet.subscribe(apply)
}
