import { useEffect, useState } from 'react'
import type { Spent } from '#shared/usage'
import { useClient } from '../bridge'
import { toastError } from '../state/toasts'

/** What the whole fleet has used today. Null before the first answer. */
export function useToday(): Spent | null {
  const client = useClient()
  const [today, setToday] = useState<Spent | null>(null)
  useEffect(() => {
    client?.call('usage.today', {}).then(setToday, toastError)
    return client?.on('usage.changed', setToday)
  }, [client])
  return today
}
