import type { ReactNode } from 'react'
import { useFleet } from '../state/fleet'
import { SelectionBar } from './SelectionBar'
import { Toasts } from './Toasts'

/** The middle column of a tab. It stays blank until the engine has said what there is. */
export function Main({ children }: { children?: ReactNode }): ReactNode {
  const known = useFleet((fleet) => fleet.engine !== null)
  return (
    <main className="app-main">
      {known && children}
      <div className="app-floating">
        <Toasts />
        <SelectionBar />
      </div>
    </main>
  )
}
