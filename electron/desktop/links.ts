import { batchOfTurn } from '#shared/protocol/batch'
import type { EngineFrame, Link } from '#shared/protocol/frames'
import type { EngineSeat } from './engine-seat'
import type { Page } from './page'

/** Carries frames between the page and the engine. Those of one turn share a message, and a paint. */
export function serveLinks(page: Page, seat: EngineSeat): void {
  /** Null while the link is being opened. */
  const links = new Map<string, Link | null>()
  const close = (id: string): void => {
    const link = links.get(id)
    links.delete(id)
    link?.close()
  }

  page.handle('link.open', async ({ link: id }) => {
    close(id)
    links.set(id, null)
    const link = await seat.link().catch((error) => {
      links.delete(id)
      throw error
    })
    if (!links.has(id)) return link.close()
    links.set(id, link)
    const batch = batchOfTurn<EngineFrame>((frames) =>
      page.emit('link.frames', { link: id, frames }),
    )
    link.listen({
      frame: batch.add,
      closed: () => {
        batch.flush()
        if (links.delete(id)) page.emit('link.closed', { link: id })
      },
    })
  })
  page.on('link.send', ({ link, frames }) => {
    for (const frame of frames) links.get(link)?.send(frame)
  })
  page.on('link.close', ({ link }) => close(link))
  page.onUnload(() => {
    for (const id of [...links.keys()]) close(id)
  })
}
