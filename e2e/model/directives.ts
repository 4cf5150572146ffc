import { z } from 'zod'
import { type Author, currentTurn, message, Reply, type ToolCall } from './conversation'

/**
 * Text that tells the scripted model how to answer the prompt that holds it. It is encoded, so it
 * survives typing and pasting, and a reply seen on screen can never be the echo of its prompt.
 */
export type Directive = string

const DIRECTIVE = /\[script:([\w-]+)\]/g

function encode(...steps: Reply[]): Directive {
  return `[script:${Buffer.from(JSON.stringify(steps)).toString('base64url')}]`
}

/** The steps of the last directive in the text. */
function decode(text: string): Reply[] {
  const encoded = [...text.matchAll(DIRECTIVE)].at(-1)?.[1]
  if (encoded === undefined) return []
  try {
    return z.array(Reply).parse(JSON.parse(Buffer.from(encoded, 'base64url').toString()))
  } catch (cause) {
    throw new Error(`The directive was damaged on its way: ${encoded}`, { cause })
  }
}

export const say = (text: string): Directive => encode(message(text))

/** Streams the text word by word, over this many milliseconds. */
export const slowly = (text: string, ms: number): Directive => encode(message(text, { pace: ms }))

/** Streams the text, then keeps the agent working until `model.release()` or an interrupt. */
export const hold = (text: string): Directive => encode(message(text, { pace: 'held' }))

/** Answers with an HTTP error. Claude gives up at once on 400, and retries 401 and 429 for minutes. */
export const failWith = (status: number): Directive => encode({ type: 'error', status })

/** Answers with a rate limit that states its reset time, and from that time on as `then` does. */
export const limitedUntil = (until: number, then: Directive): Directive =>
  encode({ type: 'error', status: 429, until }, ...decode(then))

export const callTool = (tool: string, input: ToolCall['input']): Directive =>
  encode(message('', { calls: [{ tool, input }] }))

/** Calls one of Muster's MCP tools. Each dialect gives it the name that its agent knows. */
export const mailTool = (tool: string, input: ToolCall['input'] = {}): Directive =>
  callTool(`mcp__muster__${tool}`, input)

export const bash = (command: string): Directive => callTool('Bash', { command })

export const writeFile = (path: string, content: string): Directive =>
  callTool('Write', { file_path: path, content })

/** Claude edits only a file that it has read, so this takes two steps. */
export const editFile = (path: string, before: string, after: string): Directive =>
  sequence(
    callTool('Read', { file_path: path }),
    callTool('Edit', { file_path: path, old_string: before, new_string: after }),
  )

/** One reply after another, each once the tools of the one before have answered. */
export const sequence = (...directives: Directive[]): Directive =>
  encode(...directives.flatMap(decode))

/** Several texts and tool calls in one reply. */
export function together(...directives: Directive[]): Directive {
  const parts = directives.map((directive) => {
    const [step, ...later] = decode(directive)
    if (step?.type === 'message' && later.length === 0) return step
    throw new Error('together() takes single messages and tool calls, not errors or sequences.')
  })
  const text = parts.map((part) => part.text).join('')
  const pace = parts.find((part) => part.pace !== 0)?.pace ?? 0
  return encode(message(text, { calls: parts.flatMap((part) => part.calls), pace }))
}

/** Past the end of a script, or with none, it says `Done.` after tools and `OK.` otherwise. */
export const followDirectives: Author = ({ history, toolResults }) => {
  const { prompt, step } = currentTurn(history)
  const steps = decode(prompt).filter(
    (reply) => reply.type !== 'error' || Date.now() < (reply.until ?? Infinity),
  )
  return steps[step] ?? message(toolResults.length > 0 ? 'Done.' : 'OK.')
}
