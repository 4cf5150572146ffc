import { create } from 'zustand'
import { messageOf } from '#shared/refusal'

const MOST_TOASTS = 4

export interface Toast {
  id: number
  /** A `confirmation` leaves by itself. The others stay until they are dismissed. */
  kind: 'confirmation' | 'notice' | 'error'
  text: string
  /** A toast replaces an earlier one with the same subject. */
  subject: string
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))

let nextId = 1

/** Gives the id that dismisses it. */
export function toast(kind: Toast['kind'], text: string, subject = text): number {
  const id = nextId++
  useToasts.setState(({ toasts }) => ({
    toasts: [
      ...toasts.filter((other) => other.subject !== subject),
      { id, kind, text, subject },
    ].slice(-MOST_TOASTS),
  }))
  return id
}

export function toastError(error: unknown): void {
  toast('error', messageOf(error))
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other.id !== id) }))
}
