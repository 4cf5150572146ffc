import { z } from 'zod'

// The parts of OpenCode's API that the adapter reads.

export const SessionId = z.string().regex(/^ses_[0-9A-Za-z]+$/)

export const SessionInfo = z.object({
  id: z.string(),
  parentID: z.string().optional(),
  agent: z.string().optional(),
  model: z
    .object({ id: z.string(), providerID: z.string(), variant: z.string().optional() })
    .optional(),
})
export type SessionInfo = z.infer<typeof SessionInfo>

/** By session. An idle one is left out. */
export const Statuses = z.record(
  z.string(),
  z.object({ type: z.string(), message: z.string().optional() }),
)
export type Statuses = z.infer<typeof Statuses>

export const Agents = z.object({ permission: z.object({ permission: z.string() }).array() }).array()

const Fields = z.record(z.string(), z.unknown())

export const PermissionRequest = z.object({
  id: z.string(),
  sessionID: z.string(),
  permission: z.string(),
  patterns: z.array(z.string()),
  metadata: Fields,
  tool: z.object({ messageID: z.string(), callID: z.string() }).optional(),
})
export type PermissionRequest = z.infer<typeof PermissionRequest>

export const QuestionRequest = z.object({
  id: z.string(),
  sessionID: z.string(),
  questions: z.array(
    z.object({
      question: z.string(),
      multiple: z.boolean().default(false),
      options: z.array(z.object({ label: z.string(), description: z.string().default('') })),
    }),
  ),
})
export type QuestionRequest = z.infer<typeof QuestionRequest>

const Part = z.object({
  id: z.string(),
  sessionID: z.string(),
  messageID: z.string(),
  type: z.string(),
  text: z.string().optional(),
  synthetic: z.boolean().optional(),
  callID: z.string().optional(),
  tool: z.string().optional(),
  state: z.object({ status: z.string(), input: Fields }).optional(),
})

export const Message = z.object({ parts: z.array(Part) })

const Failure = z.object({
  name: z.string(),
  data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).optional(),
})
export type Failure = z.infer<typeof Failure>

export const ServerEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.enum([
      'server.connected',
      'permission.asked',
      'permission.replied',
      'question.asked',
      'question.replied',
      'question.rejected',
    ]),
  }),
  z.object({
    type: z.literal('session.status'),
    properties: z.object({ sessionID: z.string(), status: z.object({ type: z.string() }) }),
  }),
  z.object({
    type: z.literal('session.error'),
    properties: z.object({ sessionID: z.string(), error: Failure }),
  }),
  z.object({
    type: z.literal('message.updated'),
    properties: z.object({
      info: z.object({
        id: z.string(),
        sessionID: z.string(),
        role: z.string(),
        parentID: z.string().optional(),
        /** True on the reply that is a compaction. */
        summary: z.unknown().optional(),
      }),
    }),
  }),
  z.object({ type: z.literal('message.part.updated'), properties: z.object({ part: Part }) }),
])
export type ServerEvent = z.infer<typeof ServerEvent>
