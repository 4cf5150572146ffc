import { IMAGE_TYPES } from '#shared/desktop'
import { LOCAL_HOST } from '#shared/peer'
import { desktop } from '../bridge'
import { hostOfPeer } from '../state/reach'
import { pathWords } from './path-words'

/** Turns what is pasted into or dropped on an element into text: files become their paths. */
export function acceptTransfers(
  element: HTMLElement,
  signal: AbortSignal,
  targets: { peer: string | null; paste(text: string): void; fail(error: unknown): void },
): void {
  const accept = (event: Event, transfer: DataTransfer | null): void => {
    event.preventDefault()
    event.stopPropagation()
    const text = transfer?.getData('text/plain') ?? ''
    const files = [...(transfer?.files ?? [])]
    // Office programs put a picture of the copied text beside the text itself.
    if (files.some((file) => desktop.pathOf(file)) || (files.length > 0 && !text)) {
      const host = hostOfPeer(targets.peer)
      if (host !== LOCAL_HOST) {
        targets.fail(`${host} cannot read this machine's files. Attach them to a message.`)
        return
      }
      Promise.all(files.map(pathOnDisk)).then(
        (paths) => targets.paste(pathWords(paths)),
        targets.fail,
      )
    } else if (text) {
      targets.paste(text)
    }
  }
  // Anything else that is dragged, such as a peer being reordered, belongs to the view around.
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes('Files') ?? false

  const options = { capture: true, signal }
  element.addEventListener('paste', (event) => accept(event, event.clipboardData), options)
  element.addEventListener(
    'dragover',
    (event) => {
      if (!hasFiles(event)) return
      event.preventDefault()
      event.stopPropagation()
    },
    options,
  )
  element.addEventListener(
    'drop',
    (event) => hasFiles(event) && accept(event, event.dataTransfer),
    options,
  )
}

export async function pathOnDisk(file: File): Promise<string> {
  const path = desktop.pathOf(file)
  if (path) return path
  const type = IMAGE_TYPES.find((known) => known === file.type)
  if (!type) throw new Error(`${file.name} is not on disk. Save it, and then drop it here.`)
  return desktop.call('image.save', { type, data: new Uint8Array(await file.arrayBuffer()) })
}
