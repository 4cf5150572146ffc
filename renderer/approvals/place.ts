import { createContext } from 'react'

interface Place {
  mayDecide: boolean
  offersRules: boolean
  /** Null where the window's own way applies. */
  goToPane: ((peer: string) => void) | null
}

/** What cards can do where they are shown: in the window, or on a paired device. */
export const CardPlace = createContext<Place>({
  mayDecide: true,
  offersRules: true,
  goToPane: null,
})
