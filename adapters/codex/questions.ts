import { z } from 'zod'
import type { Question } from '#shared/approval'
import { Refusal } from '#shared/refusal'
import { excerpt } from '#shared/visible-text'
import { denial, SUMMARY_LENGTH, showQuestions } from '../ask-wording'
import type { Reading } from './request-reading'

const Questions = z.object({
  questions: z
    .object({
      id: z.string(),
      question: z.string(),
      /** An answer on a card is kept in the audit trail, so a secret is left to the pane. */
      isSecret: z.literal(false).optional(),
      options: z.array(z.object({ label: z.string(), description: z.string() })).nullish(),
    })
    .array()
    .min(1),
})

export function readQuestions(params: unknown): Reading | null {
  const asked = Questions.safeParse(params).data?.questions
  if (!asked) return null
  const questions = asked.map(({ question, options }) => ({
    text: question,
    multiple: false,
    options: options ?? [],
  }))
  return {
    shown: { ...showQuestions(questions), tool: 'request_user_input' },
    carriesReason: true,
    result(decision) {
      // A question cannot be declined, so the denial goes as its answer.
      const answers = asked.map(({ id }, at) => {
        const given = decision.verdict === 'allow' ? decision.answers?.[at] : undefined
        return [id, { answers: [given ?? denial(decision)] }]
      })
      return { answers: Object.fromEntries(answers) }
    },
  }
}

const Field = z.object({
  type: z.enum(['string', 'number', 'integer', 'boolean']),
  title: z.string().nullish(),
  description: z.string().nullish(),
  enum: z.array(z.string()).nullish(),
  oneOf: z.array(z.object({ const: z.string(), title: z.string() })).nullish(),
})
type Field = z.infer<typeof Field>

const Form = z.object({
  serverName: z.string(),
  mode: z.literal('form'),
  message: z.string(),
  /** Codex's own prompts, such as to install a plugin, do more than their form says. */
  _meta: z.object({ codex_approval_kind: z.undefined().optional() }).nullish(),
  requestedSchema: z.object({
    properties: z.record(z.string(), Field),
    required: z.array(z.string()).nullish(),
  }),
})

/** Every question takes an answer, so this one stands for none. */
const LEAVE_OUT = '(leave empty)'

/** An MCP server's form, with a question for each field. */
export function readForm(params: unknown): Reading | null {
  const form = Form.safeParse(params).data
  if (!form) return null
  const { properties, required } = form.requestedSchema
  const fields = Object.entries(properties).map(([name, field]) => ({
    ...field,
    name,
    optional: !required?.includes(name),
  }))
  const questions = fields.map(
    (field): Question => ({
      text: [field.title ?? field.name, field.description].filter(Boolean).join(': '),
      multiple: false,
      options: [...choicesOf(field), ...(field.optional ? [option(LEAVE_OUT)] : [])],
    }),
  )
  const whole = `${form.serverName} asks: ${form.message}`
  const asked = showQuestions(questions)
  return {
    shown: {
      ...(questions.length > 0
        ? { ...asked, content: `${whole}\n${asked.content}`, details: [whole] }
        : { kind: 'tool', content: whole }),
      tool: `${form.serverName} form`,
      summary: excerpt(whole, SUMMARY_LENGTH),
      handling: 'owner-only',
    },
    result(decision) {
      if (decision.verdict !== 'allow') return { action: 'decline' }
      const filled = fields.flatMap((field, at) => {
        const answer = decision.answers?.[at] ?? ''
        if (field.optional && answer === LEAVE_OUT) return []
        return [[field.name, valueFor(field, field.title ?? field.name, answer)]]
      })
      return { action: 'accept', content: Object.fromEntries(filled) }
    },
  }
}

const option = (label: string, description = ''): Question['options'][number] => ({
  label,
  description,
})

function choicesOf(field: Field): Question['options'] {
  if (field.type === 'boolean') return [option('Yes'), option('No')]
  if (field.oneOf) return field.oneOf.map((choice) => option(choice.const, choice.title))
  return field.enum?.map((label) => option(label)) ?? []
}

function valueFor(field: Field, name: string, answer: string): string | number | boolean {
  const misfit = (wanted: string): Refusal =>
    new Refusal('invalid', `"${name}" takes ${wanted}, not "${excerpt(answer, 40)}".`)
  const labels = choicesOf(field).map(({ label }) => label)
  if (labels.length > 0 && !labels.includes(answer)) throw misfit(`one of ${labels.join(', ')}`)
  if (field.type === 'boolean') return answer === 'Yes'
  if (field.type === 'string') return answer
  const number = Number(answer)
  if (field.type === 'integer' && !Number.isInteger(number)) throw misfit('a whole number')
  if (!Number.isFinite(number)) throw misfit('a number')
  return number
}
