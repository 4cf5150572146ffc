import type { ReactNode } from 'react'

export function MailTab(): ReactNode {
  return null
}
