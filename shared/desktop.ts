import { z } from 'zod'
import { SshTarget } from './host'
import { MAX_PASTE_CHARS, PaneSize } from './pane'
import { PeerId } from './peer'
import { Done, None } from './protocol/declare'
import { ClientFrame, type EngineFrame } from './protocol/frames'
import type { RefusalCode } from './refusal'
import type { Action, Platform } from './shortcuts'

// What only the desktop can do for the page. The main process checks all that the page sends
// against these schemas; what it sends back is only typed.

const call = <P extends z.ZodType, R extends z.ZodType>(
  params: P,
  result: R,
): { params: P; result: R } => ({ params, result })

const bytes = (max: number, tooLong: string): z.ZodType<Uint8Array> =>
  z
    .custom<Uint8Array>((value) => value instanceof Uint8Array, { error: 'not bytes', abort: true })
    .refine((data) => data.length <= max, tooLong)

const Path = z.string().min(1).max(4096)
const Picker = z.object({
  title: z.string().max(200).optional(),
  start: z.string().max(4096).optional(),
})
/** Chosen by the page, so that it can listen before the first event. */
const OneLink = z.object({ link: z.uuid() })
const OnePty = z.object({ pty: z.uuid() })

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const
const MAX_IMAGE_BYTES = 32 * 1024 * 1024

export const PtyKind = z.enum(['attach', 'shell'])
export type PtyKind = z.infer<typeof PtyKind>

/** One of a peer's terminals, or ssh's login to a host. */
const PtyProgram = z.union([
  z.object({ peer: PeerId, kind: PtyKind }),
  z.object({ target: SshTarget }),
])
export type PtyProgram = z.infer<typeof PtyProgram>

export const desktopCalls = {
  /** Opens a link to the engine, or refuses with the reason why there is no engine. */
  'link.open': call(OneLink, Done),

  /** Null if the owner cancels. */
  'pick.folder': call(Picker, z.string().nullable()),
  'pick.file': call(Picker, z.string().nullable()),
  /** Asks where, and writes the text there. Gives the path, or null if the owner cancels. */
  'file.save': call(
    z.object({
      title: z.string().max(200),
      name: z.string().regex(/^[\w.-]{1,200}$/),
      text: z.string(),
    }),
    z.string().nullable(),
  ),

  'browser.open': call(
    z.object({ url: z.url({ protocol: /^https?$/, error: 'only http and https links open' }) }),
    Done,
  ),
  /** Which of these paths, read from the peer's folder, are files. */
  'editor.canOpen': call(
    z.object({ peer: PeerId, paths: z.array(Path).max(100) }),
    z.array(z.boolean()),
  ),
  'editor.open': call(
    z.object({
      peer: PeerId,
      path: Path,
      line: z.number().int().nonnegative(),
      column: z.number().int().nonnegative(),
    }),
    Done,
  ),

  /** Fires a `paste` event at whatever has the focus. */
  'clipboard.paste': call(None, Done),
  'clipboard.write': call(z.object({ text: z.string() }), Done),
  /** Gives the file's path, which is all of an image that a terminal can take. */
  'image.save': call(
    z.object({
      type: z.enum(IMAGE_TYPES, 'only PNG, JPEG, GIF and WebP images can be pasted'),
      data: bytes(MAX_IMAGE_BYTES, 'an image is limited to 32 MB'),
    }),
    z.string(),
  ),

  'pty.open': call(OnePty.extend({ program: PtyProgram, size: PaneSize }), Done),

  'window.isShown': call(None, z.boolean()),

  /** Returns once the demo's own window is up. `demo.progress` tells how far it is. */
  'demo.start': call(None, Done),
} as const

/** Messages from the page that get no answer. */
export const desktopSignals = {
  'link.send': OneLink.extend({ frames: z.array(ClientFrame) }),
  'link.close': OneLink,
  'pty.write': OnePty.extend({
    data: bytes(MAX_PASTE_CHARS * 4, 'more than the longest paste'),
  }),
  'pty.resize': OnePty.extend({ size: PaneSize }),
  /** Says that this many more characters of output have been parsed. */
  'pty.acknowledge': OnePty.extend({ length: z.number().nonnegative() }),
  'pty.close': OnePty,
  /** The peers whose panes are in sight, if the owner is looking at the window. */
  'view.changed': z.object({ onScreen: z.array(PeerId) }),
} as const

export interface DesktopEvents {
  'link.frames': { link: string; frames: EngineFrame[] }
  'link.closed': { link: string }
  'pty.output': { pty: string; data: string }
  'pty.exited': { pty: string; status: number }
  'menu.action': { action: Action }
  'window.shown': { shown: boolean }
  /** Asks the page to go to a card or, with none, to the peer's pane. */
  'view.reveal': { peer: string; approval: string | null }
  /** Asks the page to show the owner's mail from this party. */
  'view.revealMail': { sender: string }
  /** Another build was started, and gave way to this window. */
  'app.replaced': Record<string, never>
  'demo.progress': { line: string }
}

export type CallName = keyof typeof desktopCalls
export type CallParams<N extends CallName> = z.infer<(typeof desktopCalls)[N]['params']>
export type CallResult<N extends CallName> = z.infer<(typeof desktopCalls)[N]['result']>
export type SignalName = keyof typeof desktopSignals
export type SignalParams<N extends SignalName> = z.infer<(typeof desktopSignals)[N]>

/** An error loses its class and its code on the way between processes, so it travels as a value. */
export type Reply = { ok: true; value: unknown } | { ok: false; code: RefusalCode; message: string }

/** What the preload script gives the page, as `window.muster`. */
export interface Preloaded<DroppedFile> {
  platform: Platform
  demo: boolean
  call(name: CallName, params: unknown): Promise<Reply>
  signal(name: SignalName, params: unknown): void
  listen(listener: (name: keyof DesktopEvents, payload: unknown) => void): void
  /** Empty for a file that is not on disk, such as an image dragged out of a browser. */
  pathOf(file: DroppedFile): string
}
