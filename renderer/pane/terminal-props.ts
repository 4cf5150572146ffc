import type { FocusEvent, HTMLAttributes } from 'react'
import { useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { toast } from '../state/toasts'
import { makeCurrent, useIsCurrent, useView } from '../state/view'
import { type Theme, useTheme } from '../theme/theme'

interface TerminalProps {
  focused: boolean
  fontSize: number
  theme: Theme
  onError(message: string): void
}

const onError = (message: string): void => void toast('error', message)

export function useHasKeyboard(id: string): boolean {
  const current = useIsCurrent(id)
  return useView((view) => current && view.typing && view.dialog === null)
}

/** What every terminal of a peer takes from the window around it. */
export function useTerminalProps(id: string): TerminalProps {
  return {
    focused: useHasKeyboard(id),
    fontSize: useFleet((fleet) => fleet.settings.fontSize),
    theme: useTheme(),
    onError,
  }
}

/** For the element around a terminal: keeps `typing` true to where the focus really is. */
export function trackKeyboard(id: string): HTMLAttributes<HTMLElement> {
  return {
    onFocus: () => {
      makeCurrent(id)
      useView.setState({ typing: true })
    },
    onBlur: ({ currentTarget, relatedTarget }: FocusEvent) => {
      // When the whole window loses the focus, the terminal stays its active element.
      const stays = currentTarget.contains(relatedTarget ?? document.activeElement)
      const borrowed = useView.getState().dialog !== null
      if (stays || borrowed || useLayout.getState().current !== id) return
      useView.setState({ typing: false })
    },
  }
}
