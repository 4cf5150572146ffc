import { Document, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml'
import { ZodError } from 'zod'
import { describeProblem } from '#shared/desk/records'
import { describeIssue, messageOf } from '#shared/refusal'
import type { Content, Patch } from '../entries'
import { readerFor } from './formats'
import { patched } from './patches'

/** Without numbers, which would lose how they were written. */
const SCHEMA = { schema: 'failsafe', customTags: ['null' as const, 'bool' as const], merge: true }

export function readDocument(file: string, text: string): Content {
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { ...SCHEMA, lineCounter, prettyErrors: false })
  const problem = (offset: number | undefined, message: string): Content => ({
    kind: 'problem',
    value: { file, line: offset === undefined ? null : lineCounter.linePos(offset).line, message },
  })
  const [fault] = document.errors
  if (fault) return problem(fault.pos[0], fault.message)
  const swallowed = swallowedValue(document)
  if (swallowed !== undefined) return problem(swallowed, 'a no-break space follows the colon')
  try {
    const data: unknown = document.toJS()
    // It may be a failed save, and a task with nothing in it would read as one to do.
    if (data === null && file.includes('/')) return problem(undefined, 'it is empty')
    return readerFor(file)?.(data ?? {}) ?? problem(undefined, 'it is no part of the Desk')
  } catch (error) {
    if (!(error instanceof ZodError)) return problem(undefined, messageOf(error))
    const path = error.issues[0]?.path ?? []
    const nodes = [...path.keys(), path.length].map((depth) =>
      document.getIn(path.slice(0, depth), true),
    )
    return problem(nodes.findLast(isNode)?.range?.[0], describeIssue(error))
  }
}

/** Where a key runs on into its value, and would pass for an unknown key. */
function swallowedValue(document: Document): number | undefined {
  let offset: number | undefined
  visit(document, {
    Pair(_, { key }) {
      if (isScalar(key) && String(key.value).includes(':\u00a0')) offset ??= key.range?.[0]
    },
  })
  return offset
}

export function editDocument(file: string, text: string, patches: Patch[]): string {
  const document = text === '' ? new Document({}, SCHEMA) : parseDocument(text, SCHEMA)
  const edited = patched(file, document, patches)
  const content = readDocument(file, edited)
  if (content.kind === 'problem') throw new Error(describeProblem(content.value))
  return edited
}
