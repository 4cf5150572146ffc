import { z } from 'zod'
import { attempt } from '../attempt'
import type { HeadlessReviewer } from '../contract'
import { READING_TOOLS } from './setup'

const Result = z.object({
  result: z.string().default(''),
  is_error: z.boolean(),
  modelUsage: z.record(z.string(), z.object({ outputTokens: z.number() })).default({}),
})

export const reviewer: HeadlessReviewer = {
  family: 'anthropic',
  models: /claude|anthropic|opus|sonnet|haiku|fable/i,

  async command({ model, effort, folder }) {
    return {
      argv: [
        ...['--print', '--output-format', 'json', '--no-session-persistence'],
        ...(model ? ['--model', model] : []),
        ...(effort ? ['--effort', effort] : []),
        ...['--tools', READING_TOOLS.join(','), '--add-dir', folder],
        // No hook, plugin or MCP server runs, and whatever would ask is denied.
        ...['--safe-mode', '--strict-mcp-config', '--permission-mode', 'dontAsk'],
      ],
      env: {
        // It would outrank the flag.
        ...(effort && { CLAUDE_CODE_EFFORT_LEVEL: effort }),
        // An `@path` in the diff would hand the model that file.
        CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
      },
    }
  },

  read({ stdout }) {
    const outcome = attempt(() => Result.parse(JSON.parse(stdout)))
    if (!outcome || outcome.is_error) return { findings: '', failure: outcome?.result }
    // An alias is sent as a model's full name. A chore may have used a second model.
    const [used] = Object.entries(outcome.modelUsage).sort(
      ([, a], [, b]) => b.outputTokens - a.outputTokens,
    )
    return { findings: outcome.result, model: used?.[0] }
  },
}
