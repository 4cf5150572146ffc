import type { ReactNode } from 'react'
import { useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { SelectionBar } from './SelectionBar'
import { Toasts } from './Toasts'

/** The middle column of a tab. It stays blank until the engine has said what there is. */
export function Main({ children }: { children?: ReactNode }): ReactNode {
  const known = useFleet((fleet) => fleet.engine !== null)
  // For the styles. A `:has()` here would be matched again at each change in each terminal.
  const tab = useLayout((layout) => layout.topTab)
  return (
    <main className="app-main" data-tab={tab}>
      {known && children}
      <div className="app-floating">
        <Toasts />
        <SelectionBar />
      </div>
    </main>
  )
}
