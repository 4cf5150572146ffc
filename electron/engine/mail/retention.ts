import type { MailParts } from './assemble'

const DAY_MS = 24 * 60 * 60_000
/** How long attachments outlast their delivery. */
export const KEEP_MS = 30 * DAY_MS

/** Also removes what a crash left between copying and storing. */
export function sweepAttachments({ attachments, store, directory }: MailParts): Promise<void> {
  return attachments.sweep((id, copiedAt) => {
    const entry = store.find(id)
    // A failed message can be tried again for as long as its recipient is there.
    if (entry?.deliveredAt === null && directory.find(entry.recipient)) return true
    return Date.now() - (entry?.deliveredAt ?? copiedAt) < KEEP_MS
  })
}

/** Sweeps at the start, and then at most daily as more attachments come. */
export function keepAttachmentsTidy(parts: MailParts): void {
  let sweptAt = 0
  const sweep = (): void => {
    if (Math.abs(Date.now() - sweptAt) < DAY_MS) return
    sweptAt = Date.now()
    sweepAttachments(parts).catch((error) => console.error('Cannot tidy attachments:', error))
  }
  sweep()
  parts.store.on('changed', ({ attachments }) => attachments.length > 0 && sweep())
}
