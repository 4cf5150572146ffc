import { useEffect } from 'react'
import { create } from 'zustand'
import { LOCAL_HOST } from '#shared/peer'
import type { Installation } from '#shared/runtime'
import { engine } from '../bridge'
import { useFleet } from './fleet'
import { isReachable } from './reach'
import { toastError } from './toasts'

const useLatest = create<{ found: ReadonlyMap<string, Installation[]> }>(() => ({
  found: new Map(),
}))

/** Looks again each time a view asks, and shows the previous answer meanwhile. Null before any. */
export function useInstallations(host = LOCAL_HOST): Installation[] | null {
  const lookFor = useFleet(
    (fleet) =>
      fleet.connected && isReachable(fleet, host) && JSON.stringify(fleet.settings.binaries),
  )
  useEffect(() => {
    if (!lookFor) return
    let wanted = true
    const keep = (latest: Installation[]): void => {
      if (wanted) useLatest.setState(({ found }) => ({ found: new Map(found).set(host, latest) }))
    }
    engine.call('runtime.inspect', {}, host).then(keep, toastError)
    return () => {
      wanted = false
    }
  }, [lookFor, host])
  return useLatest(({ found }) => found.get(host) ?? null)
}
