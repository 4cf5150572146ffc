import { z } from 'zod'
import { Check, Host, HostName, NewHost, SshTarget, Workspace } from '../host'
import { Job, JobId, JobOrder, Worker } from '../job'
import { TerminalCommand } from '../pane'
import { Parcel, Roll, Stub } from '../parcel'
import { RelayAddress, RelayKeys, RelayPlace, RelaySetup, RelayStatus } from '../relay'
import { Rule } from '../rule'
import { Name, word } from '../words'
import { Done, None, OneName, OnePeer, owner, ownerOrPeer } from './declare'

const To = z.object({ to: Name })

export const hostCommands = {
  'host.list': owner(None, z.array(Host)),
  /** Records nothing unless it can run peers. `needs-you` asks for `host.terminal`, and another try. */
  'host.add': owner(NewHost, z.array(Check)),
  'host.check': owner(OneName, z.array(Check)),
  /** Tries at once, and returns when it is online. */
  'host.connect': owner(OneName, Host),
  /** Its peers go on running there. Gives what could not be undone. */
  'host.remove': owner(OneName, z.array(z.string())),
  /** An ssh that asks what it has to, and leaves a connection for the engine to use. */
  'host.terminal': owner(z.object({ target: SshTarget }), TerminalCommand),

  'workspace.list': owner(None, z.array(Workspace)),
  'workspace.add': owner(OneName.extend({ path: word(4096).min(1) }), Workspace),
  'workspace.remove': owner(OneName, Done),
  /** Whether or not the clean-up is turned on. */
  'workspace.clean': owner(
    z.object({ dryRun: z.boolean().optional() }),
    z.array(
      OneName.extend({ files: z.number(), bytes: z.number(), problem: z.string().nullable() }),
    ),
  ),

  /** On the console. It has `keeper` write the configuration, and admits every host. */
  'relay.set': owner(
    z.object({ keeper: Name, setup: RelaySetup }),
    RelayStatus.extend({ file: z.string() }),
  ),
  'relay.unset': owner(None, Done),
  'relay.status': owner(None, RelayStatus.nullable()),
  /** Returns once the relay's configuration lacks the host. To admit it again makes a new credential. */
  'relay.revoke': owner(OneName.extend({ revoked: z.boolean() }), Host),

  'worker.list': owner(None, z.array(Worker)),
  /**
   * Returns at once. A peer's waits for the owner, and its result is mailed. `away` is
   * set if no process served the worker when the owner's job was queued.
   */
  'job.run': ownerOrPeer(JobOrder, Job.extend({ away: z.boolean().optional() })),
  /** Newest first, without what they write. */
  'job.list': owner(None, z.array(Job)),
  /** With its output from `offset` on. With `wait`, once there is more, or its state is not that. */
  'job.get': owner(
    z.object({
      id: JobId,
      offset: z.number().int().min(0).default(0),
      wait: Job.shape.state.optional(),
    }),
    z.object({ job: Job, base64: z.string() }),
  ),

  // What the console asks of a host's engine. Nothing goes the other way but answers and events.

  'member.join': owner(
    z.object({ name: HostName, fleet: z.string().max(100), boot: z.string().max(100) }),
    Done,
  ),
  'member.leave': owner(None, Done),
  'member.roll': owner(None, Roll),
  'member.adopt': owner(z.object({ roll: Roll }), Done),
  /** The console's rules for the whole fleet, in the place of those that it gave before. */
  'member.rules': owner(z.object({ rules: z.array(Rule) }), Done),
  /** Null if nothing waits, or if it goes by the relay. With `anew`, it asks after earlier letters. */
  'outbox.peek': owner(To.extend({ anew: z.boolean() }), Parcel.nullable()),
  'outbox.ack': owner(To.extend({ stub: Stub }), Done),
  /** Returns once it is on the disk. */
  'outbox.accept': owner(z.object({ from: Name, parcel: Parcel }), Done),
  'relay.init': owner(RelaySetup, RelayAddress.extend({ file: z.string() })),
  /** All that the relay kept here lets in. */
  'relay.users': owner(z.object({ users: z.record(Name, RelayKeys.shape.user) }), Done),
  /** Makes the credential if there is none, or with `fresh`. Its secret half never leaves. */
  'relay.keys': owner(z.object({ fresh: z.boolean() }), RelayKeys),
  'relay.join': owner(z.object({ place: RelayPlace.nullable() }), Done),
} as const

export const hostEvents = {
  'hosts.changed': z.array(Host),
  'relay.changed': None,
  /** To the connection that typed them. */
  'keys.dropped': OnePeer.extend({ reason: z.string() }),
  'member.changed': None,
  'outbox.due': To,
} as const
