import { z } from 'zod'
import { parseJson } from '#shared/json'

export interface ReadableCall {
  tool: string
  text: string
}

/** Past these a script is shown as it is. Each call's input is read, also where calls are nested. */
const MAX_SCRIPT = { characters: 1_000_000, calls: 100 }

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`/s
const QUOTE = /^["'`]$/
/** What matters for finding a script's calls: strings and comments, which hide them, and brackets. */
const TOKEN = new RegExp(`${STRING.source}|//[^\\n]*|\\btools\\.(\\w+)\\(|[()"'\`]`, 'gs')
const COMMAND = /^\{\s*"?cmd"?\s*:\s*("(?:[^"\\]|\\.)*")\s*[,}]/

/** The lines above `Output:`, and those of them that say nothing to a reader. */
const HEADER = /^(?:(?:Script|Chunk ID|Wall time|Process|Exit code|Original token).*\n)+Output:\n?/
const ROUTINE = /^(Script completed|Chunk ID|Wall time|Original token|Output:|.* code:? 0$)/

const Command = z.object({ cmd: z.string() })
const Ran = z.object({ output: z.string(), exit_code: z.number().nullish() })
const Answered = z.object({ content: z.array(z.object({ text: z.string() })) })

/** A tool's call by its name and its command, patch or input. */
export function readableCall(name: string, input: string): ReadableCall {
  const tool = name.replace(/^mcp__(.+?)(?:__|\.)/, '$1.')
  if (name === 'exec') return readableScript(input) ?? { tool, text: input }
  const command = name === 'exec_command' ? Command.safeParse(parseJson(input)).data : null
  return { tool, text: command?.cmd ?? input }
}

/** What a call gave, without timings and without the JSON that code mode wraps it in. */
export function readableResult(parts: string[]): string {
  const header = HEADER.exec(parts[0] ?? '')?.[0] ?? ''
  const remarks = header.split('\n').filter((line) => !ROUTINE.test(line))
  const bodies = parts.map((part, index) => unwrapped(index ? part : part.slice(header.length)))
  return [...bodies, ...remarks].filter(Boolean).join('\n')
}

function unwrapped(text: string): string {
  if (text === '{}') return ''
  const value = text.startsWith('{') ? parseJson(text) : null
  const ran = Ran.safeParse(value).data
  if (ran) {
    const failure = ran.exit_code ? `\nProcess exited with code ${ran.exit_code}` : ''
    return `${ran.output.trimEnd()}${failure}`.replace(/^\n/, '')
  }
  const parts = Answered.safeParse(value).data?.content
  return (parts?.map((part) => part.text).join('\n') ?? text).trimEnd()
}

/** In code mode a call is a script. It reads as the calls in it, if their inputs are spelled out. */
function readableScript(script: string): ReadableCall | null {
  if (script.length > MAX_SCRIPT.characters) return null
  const calls = callsIn(script).map(({ name, source }) => {
    const literal = name === 'exec_command' ? COMMAND.exec(source)?.[1] : source
    const text = parseJson(literal ?? '')
    if (typeof text === 'string') return { ...readableCall(name, ''), text }
    return literal?.startsWith('{') ? readableCall(name, literal) : null
  })
  const known = calls.filter((call) => call !== null)
  const [first] = known
  if (!first || known.length < calls.length) return null
  return known.every(({ tool }) => tool === first.tool)
    ? { tool: first.tool, text: known.map(({ text }) => text).join('\n') }
    : { tool: 'exec', text: known.map(({ tool, text }) => `${tool}: ${text}`).join('\n') }
}

/** Each `tools.name(...)`, with the source of its argument. None if a quote is left open. */
function callsIn(script: string): { name: string; source: string }[] {
  const calls: { name: string; source: string }[] = []
  const open: ({ name: string; start: number } | null)[] = []
  for (const { 0: token, 1: name, index } of script.matchAll(TOKEN)) {
    if (QUOTE.test(token) || calls.length > MAX_SCRIPT.calls) return []
    if (name) open.push({ name, start: index + token.length })
    else if (token === '(') open.push(null)
    const call = token === ')' ? open.pop() : null
    if (call) calls.push({ name: call.name, source: script.slice(call.start, index).trim() })
  }
  return calls
}
