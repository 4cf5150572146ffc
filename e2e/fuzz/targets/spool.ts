import assert from 'node:assert/strict'
import { join } from 'node:path'
import { toAsk, toReply } from '#adapters/claude/asks'
import { limitIn } from '#adapters/claude/limits'
import { withoutPasteMarks } from '#adapters/claude/records'
import { HookEvent, readJson, ToolCall } from '#adapters/claude/spool'
import { withoutEnvelope } from '#adapters/envelope'
import { Ask } from '#shared/approval'
import { mutate, mutateJson } from '../mutate'
import { rewrite, type Target } from '../target'

const WORDS = ['<pasted_content id="', '">', '/', 'a/', '../', '~', '\n', '  ', 'API Error: ']

const common = { session_id: 's', transcript_path: '/none/s.jsonl', cwd: '/none' }
const INPUTS = {
  Bash: { command: 'rm -rf build && npm test', description: 'Clean', timeout: 5 },
  Write: { file_path: 'src/notes.txt', content: 'one\ntwo\n' },
  Edit: { file_path: '/none/a.ts', old_string: 'one', new_string: 'two', replace_all: true },
  ExitPlanMode: { plan: '# The plan', planFilePath: '/none/plan.md' },
  AskUserQuestion: { questions: [{ question: 'Which?', options: [{ label: 'This' }] }] },
  mcp__db__query: { sql: 'select 1', options: { rows: 5 } },
}
const EVENTS = [
  ...Object.entries(INPUTS).map(([tool_name, tool_input]) => ({
    hook_event_name: 'PostToolUse',
    tool_name,
    tool_input,
  })),
  { hook_event_name: 'SessionStart', source: 'startup' },
  { hook_event_name: 'UserPromptSubmit', prompt: '<pasted_content id="1">Do all of this.' },
  { hook_event_name: 'StopFailure', error: 'rate_limit', last_assistant_message: 'API Error: 429' },
  { cost: { total_cost_usd: 0.5 }, context_window: { context_window_size: 200_000 } },
].map((event) => JSON.stringify({ ...common, ...event }))

/** What Claude's hooks leave on disk. The other runtimes' hooks leave nothing to read. */
export const spool: Target = {
  generate: (dice, large) =>
    !large && dice.oneIn(5)
      ? mutate(dice, dice.pick(EVENTS), ['"', '{', '['])
      : mutateJson(dice, dice.pick(EVENTS), WORDS, large),
  check(input, dice, dir) {
    const path = join(dir, '1.1')
    rewrite(path, input)
    const event = readJson(path, HookEvent)
    if (event?.hook_event_name === 'UserPromptSubmit')
      withoutEnvelope(withoutPasteMarks(event.prompt))
    if (event?.hook_event_name === 'StopFailure')
      assert.ok(!limitIn(event, undefined)?.text.includes('\n'))
    const call = readJson(path, ToolCall)
    if (call) {
      const ask = Ask.parse(toAsk(call))
      if (ask.kind === 'command') assert.equal(ask.content, call.tool_input.command)
      if (ask.kind === 'tool') assert.equal(ask.content, JSON.stringify(call.tool_input, null, 2))
      const reply = JSON.parse(toReply(call, { verdict: 'deny', reason: String(input) }))
      assert.equal(reply.hookSpecificOutput.decision.behavior, 'deny')
      toReply(call, { verdict: 'allow' })
    }
    rewrite(path, input.subarray(0, dice.below(input.length - 1)))
    if (call && input.at(-1) === 0x7d) assert.equal(readJson(path, ToolCall), null, 'half is read')
  },
}
