import { useEffect } from 'react'
import { create } from 'zustand'
import type { Installation } from '#shared/runtime'
import { engine } from '../bridge'
import { useFleet } from './fleet'
import { toastError } from './toasts'

const useLatest = create<{ found: Installation[] | null }>(() => ({ found: null }))

/** Looks again each time a view asks, and shows the previous answer meanwhile. Null before any. */
export function useInstallations(): Installation[] | null {
  const lookFor = useFleet((fleet) => fleet.connected && JSON.stringify(fleet.settings.binaries))
  useEffect(() => {
    if (!lookFor) return
    let wanted = true
    engine
      .call('runtime.inspect', {})
      .then((found) => wanted && useLatest.setState({ found }), toastError)
    return () => {
      wanted = false
    }
  }, [lookFor])
  return useLatest((latest) => latest.found)
}
