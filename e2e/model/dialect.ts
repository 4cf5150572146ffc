import { randomUUID } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'
import type { ModelRequest, ToolCall } from './conversation'

/** A reply as it is produced. The text arrives in pieces, and the calls follow it. */
export interface Speech {
  text: AsyncIterable<string>
  calls: ToolCall[]
}

export interface WireResponse {
  contentType: string
  body: AsyncIterable<string>
}

/** The wire format of one model API. Scripts, pacing and recording know nothing of it. */
export interface Dialect {
  /** The path that it answers POST requests on. */
  path: string
  /** Throws if the body is not a request of this API. */
  accept(
    body: unknown,
    headers: IncomingHttpHeaders,
  ): { request: ModelRequest; respond(speech: Speech): WireResponse }
  errorBody(status: number, message: string): unknown
  /** A 429 that says when the limit ends. */
  rateLimit(until: number): { headers: Record<string, string>; body: unknown }
}

export const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`

/** Content may be a list of parts, or a string that stands for one part of text. */
export const asParts = (content: unknown): unknown =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content
