import { type ComponentType, type ReactNode, useEffect } from 'react'
import { create } from 'zustand'
import { toastError } from '../state/toasts'

/**
 * A view whose code is loaded when it is first shown, for one that brings a large library.
 * React's own `lazy` would hold it back for 300 ms, though the disk takes far less.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Meanwhile: (props: Props) => ReactNode = () => null,
): (props: Props) => ReactNode {
  const useLoaded = create<{ View: ComponentType<Props> | null }>(() => ({ View: null }))
  return function OnDemand(props) {
    const { View } = useLoaded()
    useEffect(() => {
      if (!View) load().then((View) => useLoaded.setState({ View }), toastError)
    }, [View])
    return View ? <View {...props} /> : <Meanwhile {...props} />
  }
}
