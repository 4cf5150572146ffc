import { join } from 'node:path'
import { type MessageReply, message, type ToolCall } from '../model/conversation'
import { ROUNDED_TOTAL, UNROUNDED_TOTAL } from './shop'

interface Member {
  name: string
  description: string
  /** Each branch has a worktree of its own. */
  branch: string
}

interface Agent extends Member {
  runtime: string
  task: string
  /** The model's replies to the task, in order, for an agent that works in this folder. */
  replies(folder: string): MessageReply[]
}

interface Program extends Member {
  args: string[]
}

/** About the speed of a real model. */
const MS_PER_WORD = 40
/** Slow enough that the fleet still has someone at work when the visitor has looked around. */
const REVIEW_MS = 60_000

export function spoken(text: string, ...calls: ToolCall[]): MessageReply {
  return message(text, { calls, pace: text.split(' ').length * MS_PER_WORD })
}

const read = (folder: string, path: string): ToolCall => ({
  tool: 'Read',
  input: { file_path: join(folder, path) },
})

const bash = (command: string, description: string): ToolCall => ({
  tool: 'Bash',
  input: { command, description },
})

const mail = (personality: string, message: string, more: ToolCall['input'] = {}): ToolCall => ({
  tool: 'mcp__muster__send_to_peer',
  input: { personality, message, ...more },
})

const QUESTION = 'Does the README promise anything about refunds? I am reviewing that code.'
const ANSWER = 'Nothing at all, so you are free to change how they work.'
const TIP = 'The README promises whole cents, but `total` in src/cart.js can return a fraction.'

/** What an agent does with mail from another, by the body and given the id of the message. */
export const ON_MAIL = new Map<string, (id: string) => MessageReply[]>([
  [
    QUESTION,
    (id) => [
      spoken('I have just read it.', mail('reviewer', ANSWER, { answers: id })),
      spoken('I told reviewer that the README is silent on refunds.'),
    ],
  ],
  [ANSWER, () => [spoken('Good: fixing refunds breaks no promise.')]],
  [TIP, () => [spoken('That is the bug I was working on, so there is nothing to add.')]],
])

const REVIEW = `I found four problems, worst first.

1. \`refund\` never checks the amount, so an order can go below zero.
2. \`refund\` throws a TypeError for an unknown id (src/orders.js:13).
3. \`placeOrder\` stores the total unrounded (src/orders.js:6).
4. An order shares its \`items\` array with the cart that placed it.

The first can lose money: two refunds of the full price both succeed.
I would keep each refund as a record, and refuse one that exceeds the rest.

The second needs only a clear error. The third goes away with the fix on
the cart-rounding branch. For the fourth, copy the array when ordering.

None of this has a test yet, so I would start with one for a double refund.`

const GAPS = `Both commands in the README exist and do what it says. Two gaps:

- It promises whole cents, but src/cart.js:7 can return a fraction. I have told web.
- It does not mention refunds.

Shall I add a section on refunds?`

export const AGENTS: Agent[] = [
  {
    name: 'api',
    runtime: 'claude',
    description: 'Owns the database and the order API',
    branch: 'gift-notes',
    task: 'Check the gift note migration and apply it.',
    replies: (folder) => [
      spoken('I will read the migration first.', read(folder, 'db/002-gift-notes.sql')),
      spoken(
        'It adds one nullable column, so existing orders are safe. Applying it.',
        bash('node scripts/migrate.js', 'Apply the gift note migration'),
      ),
      spoken('The migration is applied. Orders can now carry a gift note.'),
    ],
  },
  {
    name: 'web',
    runtime: 'claude',
    description: 'Owns the cart and the checkout',
    branch: 'cart-rounding',
    task: 'The cart shows totals like 623.75 cents. Find out why and fix it.',
    replies: (folder) => [
      spoken('Let me see how the total is computed.', read(folder, 'src/cart.js')),
      spoken('Tax is added, but the result is never rounded to a cent.', {
        tool: 'Edit',
        input: {
          file_path: join(folder, 'src/cart.js'),
          old_string: UNROUNDED_TOTAL,
          new_string: ROUNDED_TOTAL,
        },
      }),
      spoken('Now the tests.', bash('node test/cart.js', 'Run the cart tests')),
      spoken('Fixed in src/cart.js:8. Totals are whole cents, and all five tests pass.'),
    ],
  },
  {
    name: 'reviewer',
    runtime: 'codex',
    description: 'Reads code and changes nothing',
    branch: 'main',
    task: 'Review the order code before the release.',
    replies: () => [
      spoken(
        'Reading the order code and what it calls.',
        { tool: 'exec_command', input: { cmd: 'cat src/orders.js src/cart.js' } },
        mail('docs', QUESTION, { topic: 'refunds', wants_result: true }),
      ),
      message(REVIEW, { pace: REVIEW_MS }),
    ],
  },
  {
    name: 'docs',
    runtime: 'opencode',
    description: 'Keeps the README true',
    branch: 'main',
    task: 'Does the README still match the code?',
    replies: (folder) => [
      spoken(
        'I will compare it with the scripts that it names.',
        ...['README.md', 'scripts/migrate.js'].map((path) => ({
          tool: 'read',
          input: { filePath: join(folder, path) },
        })),
      ),
      spoken(
        'There are two gaps. One is a bug in the cart, so web should know.',
        mail('web', TIP, { topic: 'rounding' }),
        mail('owner', GAPS, { topic: 'README', wants_result: true }),
      ),
      spoken('Almost. I have mailed you the two gaps.'),
    ],
  },
]

export const PROGRAMS: Program[] = [
  {
    name: 'tests',
    description: 'Runs the cart tests on every change',
    branch: 'cart-rounding',
    args: ['node', '--no-warnings', '--watch', 'test/cart.js'],
  },
  {
    name: 'shell',
    description: 'An ordinary shell, to look around in',
    branch: 'main',
    args: ['sh', '-c', 'git --no-pager branch --verbose; echo; ls; exec "$SHELL"'],
  },
]
