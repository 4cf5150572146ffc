import { type DragEvent, type HTMLAttributes, useState } from 'react'
import { offerTo } from './placement'
import { useLibrary } from './store'

/** A library row is dragged as this type, which no editor takes for text. */
export const DRAGGED_TEXT = 'application/x-muster-library-text'

/** Makes an element take a dragged library text for a peer, or with null for the global scope. */
export function useTextDrop(
  peer: string | null,
): HTMLAttributes<HTMLElement> & { 'data-over': boolean } {
  const entry = useLibrary((library) => library.dragged)
  const [over, setOver] = useState(false)
  const accept = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes(DRAGGED_TEXT)) return
    event.preventDefault()
    setOver(true)
  }
  return {
    'data-over': over && entry !== null,
    onDragEnter: accept,
    onDragOver: accept,
    // Crossing from one of its children to another is no leaving.
    onDragLeave: ({ currentTarget, relatedTarget }) =>
      setOver(relatedTarget instanceof Node && currentTarget.contains(relatedTarget)),
    onDrop: () => {
      setOver(false)
      if (entry) offerTo(entry, peer)
    },
  }
}
