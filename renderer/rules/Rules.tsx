import { ChevronRight, Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { describeRule, type Rule, RuleDraft } from '#shared/rule'
import { excerpt, visibleText } from '#shared/visible-text'
import { commands } from '../app/commands'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { Elapsed } from '../controls/Elapsed'
import { VisibleText } from '../controls/VisibleText'
import { useFleet } from '../state/fleet'
import { useRuleList } from '../state/rules'
import { toastError } from '../state/toasts'
import { openDialog } from '../state/view'
import { Matches } from './Matches'
import { describeScope } from './scope'
import { usePreview } from './use-preview'
import './rules.css'

export function Rules(): ReactNode {
  const rules = useRuleList()
  return (
    <section className="rules" aria-label="Rules">
      <header className="view-header">
        <h2>Rules</h2>
        <span className="muted spacer">{rules?.length || null}</span>
        <Button icon={Plus} onClick={commands.newRule.run}>
          New rule
        </Button>
      </header>
      {rules?.length === 0 ? (
        <div className="view-empty">
          <p>No rules yet</p>
          <p className="field-hint">
            A rule allows or denies a request for you. “Always…” on a card proposes one.
          </p>
        </div>
      ) : (
        <ul className="rule-list">
          {rules?.toReversed().map((rule) => (
            <Row key={rule.id} rule={rule} />
          ))}
        </ul>
      )}
    </section>
  )
}

function revoke(rule: Rule, scope: string): void {
  const afterwards =
    rule.effect === 'allow'
      ? 'What it allowed will wait for you again, unless another rule covers it.'
      : 'What it denied may then be allowed by another rule, without asking you.'
  openDialog({
    type: 'confirm',
    title: 'Revoke this rule?',
    consequence: `${visibleText(excerpt(describeRule(rule), 200))}, for ${scope}\n${afterwards}`,
    verb: 'Revoke',
    proceed: () => void engine.call('rule.remove', { id: rule.id }).catch(toastError),
  })
}

function Row({ rule }: { rule: Rule }): ReactNode {
  const { effect, match, scope, createdAt } = rule
  const [open, setOpen] = useState(false)
  const { words, lapse } = useFleet(useShallow((fleet) => describeScope(scope, fleet.peers)))
  return (
    <li className="rule" data-testid="rule" data-lapsed={lapse !== null}>
      <button
        type="button"
        className="rule-summary"
        aria-expanded={open}
        title="Show the requests that it matches"
        onClick={() => setOpen(!open)}
      >
        <ChevronRight />
        <span className="rule-effect" data-effect={effect}>
          {effect}
        </span>{' '}
        <span className="rule-pattern as-written mono">
          <VisibleText text={match.pattern} />
        </span>{' '}
        <span className="rule-facts">
          {match.type} · {words} · <Elapsed since={createdAt} />{' '}
          {lapse && <span className="badge">{lapse}</span>}
        </span>
      </button>
      <IconButton icon={Pencil} label="Edit" onClick={() => openDialog({ type: 'rule', rule })} />
      <IconButton icon={Trash2} label="Revoke" onClick={() => revoke(rule, words)} />
      {open && <MatchesOf rule={rule} />}
    </li>
  )
}

function MatchesOf({ rule }: { rule: Rule }): ReactNode {
  return <Matches {...usePreview([RuleDraft.parse(rule)])} />
}
