import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { RuleMatch } from '#shared/rule'
import { visibleText } from '#shared/visible-text'
import { IconButton } from '../controls/Button'
import { FieldGroup } from '../controls/Field'
import { Segmented } from '../controls/Segmented'
import { VisibleText } from '../controls/VisibleText'
import { inOwnersOrder } from '../peers/order'
import { usePrompted } from '../state/fleet'
import { problemWith, type RuleForm } from './form'

const EFFECTS = [
  { value: 'allow', label: 'Allow' },
  { value: 'deny', label: 'Deny' },
] as const

const REACHES = [
  { value: 'session', label: 'This session' },
  { value: 'peer', label: 'This peer' },
  { value: 'fleet', label: 'The fleet' },
] as const

const MATCH_TYPES: Record<RuleMatch['type'], { label: string; example: string }> = {
  command: { label: 'Commands that start with', example: 'npm test' },
  path: { label: 'Paths that match', example: '/srv/shop/docs/**' },
  tool: { label: 'The tool named', example: 'WebSearch' },
}

interface RuleFieldsProps {
  form: RuleForm
  /** The rule comes from a request, whose peer it keeps. */
  peerFixed: boolean
  onChange(form: RuleForm): void
}

export function RuleFields({ form, peerFixed, onChange }: RuleFieldsProps): ReactNode {
  const { effect, matches, reach, session } = form
  const change = (changes: Partial<RuleForm>): void => onChange({ ...form, ...changes })
  return (
    <>
      <FieldGroup label="Without asking">
        <div className="field-control">
          <Segmented
            label="Effect"
            value={effect}
            segments={EFFECTS}
            onChange={(effect) => change({ effect })}
          />
          <span className="muted">for</span>
          <Segmented
            label="Scope"
            value={reach}
            segments={REACHES.filter(({ value }) => value !== 'session' || session !== null)}
            onChange={(reach) => change({ reach })}
          />
          {!peerFixed && reach !== 'fleet' && <PeerChoice form={form} onChange={change} />}
        </div>
      </FieldGroup>
      <div className="field">
        {matches.map((match, index) => (
          <MatchField
            key={index}
            match={match}
            first={index === 0}
            onChange={(changed) => change({ matches: matches.with(index, changed) })}
            onRemove={
              matches.length > 1 ? () => change({ matches: matches.toSpliced(index, 1) }) : null
            }
          />
        ))}
      </div>
    </>
  )
}

interface PeerChoiceProps {
  form: RuleForm
  onChange(changes: Partial<RuleForm>): void
}

function PeerChoice({ form, onChange }: PeerChoiceProps): ReactNode {
  const peers = inOwnersOrder(usePrompted())
  const choose = (peer: string): void => {
    const session = peers.find(({ id }) => id === peer)?.sessionId ?? null
    onChange({ peer, session, ...(session === null && { reach: 'peer' }) })
  }
  return (
    <select
      className="input"
      aria-label="Peer"
      value={peers.find(({ id }) => id === form.peer)?.id ?? ''}
      onChange={(event) => choose(event.target.value)}
    >
      <option value="" disabled>
        Choose a peer
      </option>
      {peers.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  )
}

interface MatchFieldProps {
  match: RuleMatch
  first: boolean
  onChange(match: RuleMatch): void
  onRemove: (() => void) | null
}

function MatchField({ match, first, onChange, onRemove }: MatchFieldProps): ReactNode {
  const { type, pattern } = match
  const problem = pattern === '' ? undefined : problemWith(match)
  return (
    <>
      <div className="field-control">
        <select
          className="input rule-type"
          aria-label="What it matches"
          value={type}
          onChange={(event) =>
            onChange({ pattern, type: RuleMatch.shape.type.parse(event.target.value) })
          }
        >
          {Object.entries(MATCH_TYPES).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <input
          className="input mono"
          aria-label="Pattern"
          aria-invalid={problem !== undefined}
          data-autofocus={first || undefined}
          spellCheck={false}
          placeholder={MATCH_TYPES[type].example}
          value={pattern}
          onChange={(event) => onChange({ type, pattern: event.target.value })}
        />
        {onRemove && <IconButton icon={X} label="Leave this one out" onClick={onRemove} />}
      </div>
      {problem && <p className="field-problem">{problem}</p>}
      {!problem && visibleText(pattern) !== pattern && (
        <p className="field-hint">
          It holds hidden characters: <VisibleText text={pattern} />
        </p>
      )}
    </>
  )
}
