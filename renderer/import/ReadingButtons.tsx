import { Eye, RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../controls/Button'
import { closeDialog } from '../state/view'
import type { Reading } from './use-reading'

interface ReadingButtonsProps {
  reading: Reading<unknown>
  masked: boolean
  verb: string
  enabled: boolean
  onReadAgain(): void
}

/** Cancel has the focus, so that a stray Enter accepts nothing. */
export function ReadingButtons(props: ReadingButtonsProps): ReactNode {
  const { reading, masked, verb, enabled, onReadAgain } = props
  const readAgain = (): void => {
    onReadAgain()
    reading.readAgain()
  }
  return (
    <>
      <Button tone="ghost" icon={RotateCw} onClick={readAgain}>
        Read again
      </Button>
      {masked && (
        <Button tone="ghost" icon={Eye} onClick={reading.reveal}>
          Reveal values
        </Button>
      )}
      <span className="spacer" />
      <Button data-autofocus onClick={closeDialog}>
        Cancel
      </Button>
      <Button type="submit" tone="primary" aria-disabled={!enabled}>
        {verb}
      </Button>
    </>
  )
}
