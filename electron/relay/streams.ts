import {
  AckPolicy,
  type ConsumerConfig,
  DiscardPolicy,
  jetstreamManager,
  RetentionPolicy,
  type StreamConfig,
} from '@nats-io/jetstream'
import { type NatsConnection, nanos } from '@nats-io/transport-node'
import { CONSOLE } from '#shared/host'
import { STREAMS, SUBJECTS } from '../engine/relay/subjects'

/** A parcel that was handed to a connection that died comes again after this long. */
const REDELIVER_MS = 5000

/** A full queue refuses more, which then waits with its sender. Nothing is pushed out. */
const QUEUE = { retention: RetentionPolicy.Workqueue, discard: DiscardPolicy.New }

/** Makes the streams and each machine's durable consumers, which no machine may make for itself. */
export async function furnish(nats: NatsConnection, machines: string[]): Promise<void> {
  const { streams, consumers } = await jetstreamManager(nats)
  const existing = await streams.names().next()
  const wanted: (Partial<StreamConfig> & { name: string })[] = [
    { name: STREAMS.mail, subjects: [SUBJECTS.mail('*', '*')], ...QUEUE },
    { name: STREAMS.rolls, subjects: [SUBJECTS.roll('*')], max_msgs_per_subject: 1 },
    { name: STREAMS.news, subjects: [SUBJECTS.news('*')], ...QUEUE },
    ...machines.map((name) => ({
      name: STREAMS.jobs(name),
      subjects: [SUBJECTS.job(name, '*')],
      ...QUEUE,
    })),
  ]
  for (const config of wanted) if (!existing.includes(config.name)) await streams.add(config)
  for (const name of existing)
    if (name.startsWith(STREAMS.jobs('')) && !wanted.some((config) => config.name === name))
      await streams.delete(name)

  // One at a time keeps mail in order.
  const inOrder = { max_ack_pending: 1 }
  const readers: [string, string[], (name: string) => Partial<ConsumerConfig>][] = [
    [STREAMS.mail, machines, (name) => ({ ...inOrder, filter_subject: SUBJECTS.mail(name, '*') })],
    [STREAMS.rolls, machines, () => ({})],
    [STREAMS.news, [CONSOLE], () => inOrder],
  ]
  for (const [stream, names, configOf] of readers) {
    const present = (await consumers.list(stream).next()).map(({ name }) => name)
    for (const name of names.filter((one) => !present.includes(one)))
      await consumers.add(stream, {
        durable_name: name,
        ack_policy: AckPolicy.Explicit,
        ack_wait: nanos(REDELIVER_MS),
        ...configOf(name),
      })
    for (const name of present.filter((one) => !names.includes(one))) {
      await consumers.delete(stream, name)
      // Its senders still have it, and send it by the console.
      if (stream === STREAMS.mail) await streams.purge(stream, { filter: SUBJECTS.mail(name, '*') })
    }
  }
}
