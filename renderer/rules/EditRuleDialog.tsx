import type { ReactNode } from 'react'
import type { Rule, RuleDraft } from '#shared/rule'
import { countOf } from '#shared/wording'
import { engine } from '../bridge'
import { BLANK_FORM, formForRule } from './form'
import { RuleDialog } from './RuleDialog'

function consequence(effect: RuleDraft['effect'], decides: string[]): ReactNode {
  return (
    decides.length > 0 && `Saving will ${effect} ${countOf(decides.length, 'waiting request')}.`
  )
}

/** Adds a rule if there is none to edit. */
export function EditRuleDialog({ rule }: { rule: Rule | null }): ReactNode {
  const save = (rules: RuleDraft[]): Promise<unknown> =>
    rule && rules[0]
      ? engine.call('rule.update', { id: rule.id, rule: rules[0] })
      : engine.call('rule.add', { rules })
  return (
    <RuleDialog
      title={rule ? 'Edit rule' : 'New rule'}
      initial={rule ? formForRule(rule) : BLANK_FORM}
      replacing={rule?.id}
      consequence={consequence}
      save={save}
    />
  )
}
