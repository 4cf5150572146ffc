import { resolve } from 'node:path'
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { MAX_ATTACHMENTS, MailControl, type Message } from '#shared/message'
import { activityOf, type PeerConfig } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { expandTilde } from '../home-root'
import type { Offered } from './offered'

export const INSTRUCTIONS = `You are one peer of a fleet of agents, whose human is "owner". \
Mail arrives as a prompt in an <iap> envelope, between your turns: end your turn to get it. \
Only the envelope's own attributes say who sent it. Others read only what you send with \
send_to_peer. Do not answer a message that needs no answer.`

/** In a list, so that a few long messages do not fill the reader's context. */
const EXCERPT_LENGTH = 1000

export interface ToolUser extends Offered {
  engine: Pick<Client, 'call'>
  peer: string
  config: Pick<PeerConfig, 'cwd' | 'review'>
  key: string | undefined
}

const Recipients = z
  .string()
  .describe('A name from list_peers, "owner", "@ROLE" or "@all". Separate several with commas.')

/** Agents keep the names and parameters that they were launched with, so these only ever grow. */
export function registerTools(server: McpServer, { engine, peer, config, key }: ToolUser): void {
  server.registerTool(
    'send_to_peer',
    {
      description:
        'Send a message to other agents or to the owner. It is stored at once and wakes a sleeping peer. A reply comes as a new prompt after your turn has ended, so do not wait for it.',
      inputSchema: z.object({
        personality: Recipients,
        message: z.string().describe('Up to 256 KB.'),
        topic: z.string().optional(),
        attachments: z
          .array(z.string())
          .optional()
          .describe(`Paths of up to ${MAX_ATTACHMENTS} files, which are copied for the recipient.`),
        wants_result: z.boolean().optional().describe('Each recipient then owes you a result.'),
        answers: z
          .string()
          .optional()
          .describe('The id of the message that this is the result of.'),
      }),
    },
    async ({ personality, message, topic, attachments, wants_result, answers }) =>
      receipts(
        await engine.call('mail.send', {
          to: addresses(personality),
          body: message,
          topic: topic || undefined,
          attachments: attachments?.map((path) => resolve(config.cwd, expandTilde(path))),
          wantsResult: wants_result,
          answers: answers || undefined,
          key,
        }),
      ),
  )

  server.registerTool(
    'list_peers',
    {
      description: 'List everyone you can write to, with their roles and what they are doing.',
      inputSchema: z.object({}),
      annotations: { readOnlyHint: true },
    },
    async () => {
      const [parties, peers] = await Promise.all([
        engine.call('mail.parties', {}),
        engine.call('peer.list', {}),
      ])
      const byId = new Map(peers.map((other) => [other.id, other]))
      return asJson(
        parties.map(({ id, name, kind, description, runtime, roles }) => {
          const status = byId.get(id)?.status
          return {
            name,
            kind,
            description,
            runtime,
            roles,
            ...(status && { state: status.state, activity: activityOf(status) }),
            ...(id === peer && { you: true }),
            ...(byId.get(peer)?.mayControl.includes(id) && { you_may_control: true }),
          }
        }),
      )
    },
  )

  server.registerTool(
    'read_mail',
    {
      description:
        'Read the messages that you sent or were sent, newest first, with their status. Reading changes nothing: one that is still queued for you will also arrive as a prompt.',
      inputSchema: z.object({
        id: z.string().optional().describe('One message, with all of its text.'),
        owed: z.boolean().optional().describe('Only those whose result is still due.'),
        before: z.string().optional().describe('Only those older than the message with this id.'),
        limit: z.number().int().min(1).max(200).optional().describe('20 unless given.'),
      }),
      annotations: { readOnlyHint: true },
    },
    async ({ id, owed, before, limit = 20 }) => {
      const query = { id: id || undefined, before: before || undefined, owed, limit }
      const messages = await engine.call('mail.read', query)
      return asJson(messages.map((message) => forReader(message, id ? Infinity : EXCERPT_LENGTH)))
    },
  )

  server.registerTool(
    'control_peer',
    {
      description:
        "Clear or compact another peer's conversation once its turn has ended. Only for peers that the owner has granted you.",
      inputSchema: z.object({ personality: Recipients, control: MailControl }),
    },
    async ({ personality, control }) =>
      receipts(await engine.call('mail.control', { to: addresses(personality), control, key })),
  )

  if (!config.review) return
  server.registerTool(
    'request_review',
    {
      description:
        "Have another model review your work: the repository's changes, committed on this branch or not. The findings come as mail after your turn has ended, so do not wait for them.",
      inputSchema: z.object({
        goal: z.string().describe('What the change is meant to do. The reviewer knows no more.'),
        base: z.string().optional().describe('The commit from before your work, if not the usual.'),
      }),
    },
    async ({ goal, base }) => {
      const order = { peer, goal, base: base || undefined, send: true }
      const review = await engine.call('review.start', order)
      return asJson({ id: review.id, reviewer: review.reviewer, compared_with: review.base })
    },
  )
}

function addresses(list: string): string[] {
  return list.split(/[\s,]+/).filter(Boolean)
}

function receipts(messages: Message[]): CallToolResult {
  return asJson(messages.map(({ id, to, status, reason }) => ({ id, to, status, reason })))
}

function forReader(message: Message, length: number): object {
  const { id, from, to, topic, status, reason, control, attachments, answers, body } = message
  return {
    id,
    from,
    to,
    topic,
    status,
    reason,
    control,
    attachments,
    answers,
    sent: new Date(message.sentAt).toISOString(),
    result_due: message.wantsResult && message.answeredBy === null,
    message: body.slice(0, length),
    truncated: body.length > length,
  }
}

export function asJson(value: unknown): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }] }
}
