import { useEffect, useRef, useState } from 'react'
import { messageOf } from '#shared/refusal'
import { toastError } from '../state/toasts'
import { closeDialog } from '../state/view'

interface Submission {
  busy: boolean
  error: string | null
  clearError(): void
  /** `onDone` runs only if the dialog was still open when the work succeeded. */
  submit<T>(work: () => Promise<T>, onDone?: (result: T) => void): void
}

/** Success closes the dialog. An error shows in it, or as a toast if the owner has closed it. */
export function useSubmission(): Submission {
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)
  const open = useRef(true)
  useEffect(() => {
    open.current = true
    return () => {
      open.current = false
    }
  }, [])

  return {
    busy,
    error,
    clearError: () => setError(null),
    submit: async (work, onDone) => {
      if (busy) return
      setBusy(true)
      setError(null)
      try {
        const result = await work()
        if (!open.current) return
        closeDialog()
        onDone?.(result)
      } catch (failure) {
        if (open.current) setError(messageOf(failure))
        else toastError(failure)
      } finally {
        setBusy(false)
      }
    },
  }
}
