import type { McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { Refusal } from '#shared/refusal'
import { describeTrigger, localZone, onceAt, type Schedule, type Trigger } from '#shared/schedule'
import { checkZone } from '#shared/schedule-times'
import { asJson, type ToolUser } from './tools'

const When = z.object({
  in_minutes: z.number().min(0.05).max(525_600).optional().describe('Once, this long from now.'),
  at: z.string().optional().describe('Once, at a time such as 2027-03-01T14:30.'),
  cron: z.string().optional().describe('Again and again, at most every 5 minutes: 30 9 * * 1-5'),
  zone: z.string().optional().describe("Such as Europe/Lisbon. The owner's unless given."),
})

function triggerOf({ in_minutes, at, cron, ...rest }: z.infer<typeof When>): Trigger {
  const zone = rest.zone || localZone()
  checkZone(zone)
  if ([in_minutes, at, cron].filter(Boolean).length !== 1)
    throw new Refusal('invalid', 'Give exactly one of in_minutes, at and cron.')
  if (cron) return { type: 'cron', pattern: cron, zone }
  return at
    ? { type: 'once', time: at, zone }
    : onceAt(Date.now() + (in_minutes ?? 0) * 60_000, zone)
}

function forReader({ id, trigger, topic, body, nextAt, paused }: Schedule): object {
  const next = nextAt === null ? null : new Date(nextAt).toISOString()
  return { id, when: describeTrigger(trigger), next, paused, topic, message: body }
}

export function registerScheduleTools(server: McpServer, { engine, peer }: ToolUser): void {
  server.registerTool(
    'schedule_message',
    {
      description:
        'Have a message sent to yourself later, once or on a schedule. It wakes you if you sleep, so end your turn and do not wait.',
      inputSchema: When.extend({ message: z.string(), topic: z.string().optional() }),
    },
    async ({ message, topic, ...when }) => {
      const draft = { to: [peer], body: message, topic: topic || undefined }
      return asJson(
        forReader(await engine.call('schedule.add', { ...draft, trigger: triggerOf(when) })),
      )
    },
  )

  server.registerTool(
    'list_schedules',
    {
      description: 'List the messages that you have scheduled.',
      inputSchema: z.object({}),
      annotations: { readOnlyHint: true },
    },
    async () => asJson((await engine.call('schedule.list', {})).map(forReader)),
  )

  server.registerTool(
    'cancel_schedule',
    { description: 'Cancel one of your schedules.', inputSchema: z.object({ id: z.string() }) },
    async ({ id }) => {
      await engine.call('schedule.remove', { id })
      return asJson({ cancelled: id })
    },
  )
}
