import { z } from 'zod'
import { PeerId } from '../peer'
import { Device, Invitation, MAX_SPEECH_BYTES, Powers, RouterReport } from '../router'
import { Schedule, ScheduleDraft, Watched } from '../schedule'
import { callableBy, Done, granted, None, OneId, owner, ownerOrPeer, router } from './declare'

export const routerCommands = {
  /** The first makes a built-in router live. It lasts until the next, or the engine's end. */
  'router.report': router(RouterReport, Done),

  /** A code that pairs one device with these powers. It voids the router's earlier one. */
  'device.invite': owner(z.object({ router: PeerId, powers: Powers }), Invitation),
  /** Voids a code that has not been used. */
  'device.uninvite': owner(z.object({ code: z.string() }), Done),
  /** An account that is paired already is paired anew. */
  'device.pair': router(
    Device.pick({ name: true, account: true }).extend({ code: z.string().max(100) }),
    Device,
  ),
  /** A router gets its own, and a device itself, each with the powers that are in force. */
  'device.list': callableBy('owner', 'router', 'device')(None, z.array(Device)),
  /** Ends its connections. It may connect again. */
  'device.update': owner(
    OneId.extend(Device.pick({ name: true, powers: true }).partial().shape),
    Device,
  ),
  /** Ends its connections for good. A device may revoke itself. */
  'device.revoke': callableBy('owner', 'device')(OneId, Done),

  /** A peer gets its own, and of the routers only the one that runs them gets any. */
  'schedule.list': callableBy('owner', 'peer', 'router')(None, z.array(Schedule)),
  /** A peer may write only to itself, and may watch no command. */
  'schedule.add': ownerOrPeer(ScheduleDraft, Schedule),
  'schedule.update': owner(OneId.extend({ draft: ScheduleDraft }), Schedule),
  /** What falls into a pause is not made up for. */
  'schedule.pause': owner(OneId.extend({ paused: z.boolean() }), Schedule),
  'schedule.remove': ownerOrPeer(OneId, Done),
  /** Sends its message if it is due: once, however many runs have been missed. */
  'schedule.run': router(OneId, Done),
  'schedule.watched': router(OneId.extend({ news: Watched }), Done),

  /** What was said in a WAV file, which is given in base64. It sends nothing. */
  'speech.transcribe': granted(
    ['type'],
    owner(
      z.object({
        audio: z.string().max(Math.ceil(MAX_SPEECH_BYTES / 3) * 4, 'speech is limited to 2 MB'),
      }),
      z.string(),
    ),
  ),
  /** The answer to `speech.heard`. */
  'speech.transcribed': router(
    OneId.extend({ text: z.string().max(100_000), problem: z.string().max(1000).optional() }),
    Done,
  ),
} as const

export const routerEvents = {
  'devices.changed': None,
  'schedules.changed': None,
  /** Only to the router that is to transcribe this file, which is removed once it has answered. */
  'speech.heard': OneId.extend({ file: z.string() }),
} as const
