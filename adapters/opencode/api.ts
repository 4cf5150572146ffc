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

const Status = z.object({
  type: z.string(),
  /** Of a retry: why, which one it is, and when. */
  message: z.string().optional(),
  attempt: z.number().optional(),
  next: z.number().optional(),
})
export type Status = z.infer<typeof Status>

/** By session. An idle one is left out. */
export const Statuses = z.record(z.string(), Status)
export type Statuses = z.infer<typeof Statuses>

export const Agents = z.object({ permission: z.object({ permission: z.string() }).array() }).array()

const Fields = z.record(z.string(), z.unknown())

const CallId = z.object({ messageID: z.string(), callID: z.string() })

export const PermissionRequest = z.object({
  id: z.string(),
  sessionID: z.string(),
  permission: z.string(),
  patterns: z.array(z.string()),
  /** The patterns that "Allow always" adds. */
  always: z.array(z.string()).optional(),
  metadata: Fields,
  tool: CallId.optional(),
})
export type PermissionRequest = z.infer<typeof PermissionRequest>

export const QuestionRequest = z.object({
  id: z.string(),
  sessionID: z.string(),
  questions: z.array(
    z.object({
      question: z.string(),
      multiple: z.boolean().default(false),
      /** False where only the options are answers. */
      custom: z.boolean().default(true),
      options: z.array(z.object({ label: z.string(), description: z.string().default('') })),
    }),
  ),
  tool: CallId.optional(),
})
export type QuestionRequest = z.infer<typeof QuestionRequest>

const Part = z.object({
  id: z.string(),
  sessionID: z.string(),
  messageID: z.string(),
  type: z.string(),
  text: z.string().optional(),
  synthetic: z.boolean().optional(),
  /** It is shown, and not sent to the model. */
  ignored: z.boolean().optional(),
  callID: z.string().optional(),
  tool: z.string().optional(),
  state: z.object({ status: z.string(), input: Fields }).optional(),
})

export const INTERRUPTED = 'MessageAbortedError'

export const Failure = z.object({
  name: z.string(),
  data: z
    .object({
      message: z.string().optional(),
      statusCode: z.number().optional(),
      responseHeaders: z.record(z.string(), z.string()).optional(),
    })
    .optional(),
})
export type Failure = z.infer<typeof Failure>

const MessageInfo = z.object({
  id: z.string(),
  sessionID: z.string(),
  role: z.string(),
  time: z.object({ created: z.number(), completed: z.number().optional() }),
  agent: z.string().optional(),
  /** Of a reply: the prompt that it answers. */
  parentID: z.string().optional(),
  providerID: z.string().optional(),
  modelID: z.string().optional(),
  /** True on the reply that is a compaction. */
  summary: z.unknown().optional(),
  error: Failure.optional(),
})

export const Message = z.object({ info: MessageInfo, parts: z.array(Part) })
export type Message = z.infer<typeof Message>

const Model = z.object({ limit: z.object({ context: z.number() }) })

export const Providers = z.object({
  providers: z.object({ id: z.string(), models: z.record(z.string(), Model) }).array(),
})

const Reply = z.object({ sessionID: z.string(), requestID: z.string() })

export const ServerEvent = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['server.connected', 'question.asked']) }),
  z.object({
    type: z.literal('permission.asked'),
    properties: z.object({ sessionID: z.string() }),
  }),
  z.object({
    type: z.literal('permission.replied'),
    properties: Reply.extend({ reply: z.enum(['once', 'always', 'reject']) }),
  }),
  z.object({
    type: z.literal('question.replied'),
    properties: Reply.extend({ answers: z.string().array().array() }),
  }),
  z.object({ type: z.literal('question.rejected'), properties: Reply }),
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
    properties: z.object({ info: MessageInfo }),
  }),
  z.object({ type: z.literal('message.part.updated'), properties: z.object({ part: Part }) }),
])
export type ServerEvent = z.infer<typeof ServerEvent>
