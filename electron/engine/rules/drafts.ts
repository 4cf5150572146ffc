import { Refusal } from '#shared/refusal'
import type { RuleDraft } from '#shared/rule'
import { parseGlob, pinned } from './glob'
import { controlsFleet, parsePrefix } from './prefix'
import { isBroadTool } from './reading'
import { spell, valuesOf } from './shell/words'

/** The rule as it is stored, so that two spellings of one are equal. Refuses one that cannot work. */
export function checkDraft(draft: RuleDraft, home: string): RuleDraft {
  const { effect, scope, match } = draft
  return { effect, scope, match: { type: match.type, pattern: checkPattern(draft, home) } }
}

function checkPattern({ effect, match: { type, pattern } }: RuleDraft, home: string): string {
  const allows = effect === 'allow'
  if (type === 'path') {
    parseGlob(pattern, home)
    return allows ? pinned(pattern, home) : pattern
  }
  if (type === 'command') {
    const prefix = parsePrefix(pattern, home)
    if (allows && controlsFleet(valuesOf(prefix.words)))
      throw new Refusal('invalid', 'No rule allows a muster or tmux command. Answer each yourself.')
    return spell(prefix)
  }
  if (/[*?(\n]/.test(pattern))
    throw new Refusal('invalid', "A tool rule takes one tool's exact name, as its card shows it.")
  if (allows && isBroadTool(pattern))
    throw new Refusal(
      'invalid',
      `Allowing ${pattern} by name would allow any command or file. Use a command or path rule.`,
    )
  return pattern
}
