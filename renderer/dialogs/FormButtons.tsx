import type { ReactNode } from 'react'
import { Button } from '../controls/Button'
import { closeDialog } from '../state/view'

export function FormButtons({ verb, busy }: { verb: string; busy: boolean }): ReactNode {
  return (
    <>
      <Button onClick={closeDialog}>{busy ? 'Hide' : 'Cancel'}</Button>
      <Button type="submit" tone="primary" aria-disabled={busy}>
        {verb}
      </Button>
    </>
  )
}
