import { desktopCalls, desktopSignals, type Preloaded, type Reply } from '#shared/desktop'
import type { Link } from '#shared/protocol/frames'
import { messageOf, Refusal } from '#shared/refusal'
import { openSocketLink } from './socket-link'

// What a browser can do of all that the desktop does for the page.

const links = new Map<string, Link>()
let emit: Parameters<Preloaded<File>['listen']>[0] = () => {}

async function open(link: string): Promise<void> {
  const opened = await openSocketLink()
  links.set(link, opened)
  opened.listen({
    frame: (frame) => emit('link.frames', { link, frames: [frame] }),
    closed: () => {
      links.delete(link)
      emit('link.closed', { link })
    },
  })
}

async function act(name: string, params: unknown): Promise<void> {
  if (name === 'link.open') return open(desktopCalls[name].params.parse(params).link)
  if (name === 'browser.open')
    return void window.open(desktopCalls[name].params.parse(params).url, '_blank', 'noreferrer')
  if (name === 'clipboard.write' && navigator.clipboard)
    return navigator.clipboard.writeText(desktopCalls[name].params.parse(params).text)
  throw new Refusal('failed', 'This browser cannot do that.')
}

// Plain HTTP beyond loopback is no secure context, and lacks it.
crypto.randomUUID ??= () => {
  const hex = (count: number): string =>
    Array.from(crypto.getRandomValues(new Uint8Array(count)), (byte) =>
      (byte % 16).toString(16),
    ).join('')
  return `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(12)}`
}

window.muster = {
  platform: /Mac|iPhone|iPad/.test(navigator.userAgent) ? 'mac' : 'linux',
  demo: false,
  pathOf: () => '',
  listen(listener) {
    emit = listener
  },
  call: (name, params) =>
    act(name, params).then(
      (value): Reply => ({ ok: true, value }),
      (error: unknown): Reply => ({ ok: false, code: 'failed', message: messageOf(error) }),
    ),
  signal(name, params) {
    if (name === 'link.close') links.get(desktopSignals[name].parse(params).link)?.close()
    if (name !== 'link.send') return
    const { link, frames } = desktopSignals[name].parse(params)
    for (const frame of frames) links.get(link)?.send(frame)
  },
}
