import { batchOfTurn } from '#shared/protocol/batch'
import type { ClientFrame, Link } from '#shared/protocol/frames'
import { desktop } from './desktop'

/** A link to the engine by way of the main process. */
export async function openIpcLink(): Promise<Link> {
  const link = crypto.randomUUID()
  let listener: Parameters<Link['listen']>[0] | null = null
  let open = true

  const end = (): void => {
    if (!open) return
    open = false
    stopFrames()
    stopClosed()
    listener?.closed()
  }
  const stopFrames = desktop.on('link.frames', (event) => {
    if (event.link === link) for (const frame of event.frames) listener?.frame(frame)
  })
  const stopClosed = desktop.on('link.closed', (event) => {
    if (event.link === link) end()
  })

  try {
    await desktop.call('link.open', { link })
  } catch (error) {
    end()
    throw error
  }
  const batch = batchOfTurn<ClientFrame>((frames) => desktop.signal('link.send', { link, frames }))
  return {
    send: batch.add,
    listen: (given) => {
      listener = given
      if (!open) given.closed()
    },
    close: () => {
      batch.flush()
      desktop.signal('link.close', { link })
      end()
    },
  }
}
