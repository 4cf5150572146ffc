import type { ReactNode } from 'react'
import { describeItem, type LibraryItem } from '#shared/library-item'
import { ReviewSetup } from '#shared/peer'
import { warningsAbout } from '#shared/preflight'
import { type Bindings, TIER_PURPOSES, Tier } from '#shared/tier'
import { capitalized } from '#shared/wording'
import { Choice, FieldGroup, SelectField } from '../controls/Field'
import { VisibleText } from '../controls/VisibleText'
import { useShelf } from '../presets/queries'
import type { Form } from './form'
import { firstBindings, tierChanges } from './setup-draft'

const TIERS = [
  { value: '', label: 'None' } as const,
  ...Tier.options.map((tier) => ({ value: tier, label: capitalized(tier) })),
]

const DELEGATIONS = [
  { value: 'tiers', label: 'To the tiers' },
  { value: 'native', label: 'To its own subagents' },
  { value: 'off', label: 'Off' },
] as const

const PROMPT_MODES = [
  { value: 'append', label: 'Added to the agent’s own' },
  { value: 'replace', label: 'Replaces the agent’s own' },
  { value: 'none', label: 'Not given' },
] as const

const REVIEWS = [
  { value: '', label: 'Off', review: null },
  ...ReviewSetup.shape.family.options.flatMap((family) =>
    ReviewSetup.shape.effort.options.map((effort) => ({
      value: `${effort} ${family}`,
      label: `${capitalized(effort)}, by the ${family} family`,
      review: { effort, family },
    })),
  ),
]

interface SetupProps {
  form: Form
  /** The runtime's tiers as they are now. */
  bindings: Bindings
}

/** What a preset decides, but for the approval mode. */
export function SetupFields({ form, bindings }: SetupProps): ReactNode {
  const { draft, runtime, change } = form
  if (runtime.kind !== 'agent') return null
  const { tier, review } = draft
  const canLeaveOut = runtime.settings.includes('globalInstructions')
  return (
    <>
      <div className="field-row">
        <SelectField
          label="Tier"
          hint={tier ? TIER_PURPOSES[tier] : 'Its own model, or the one under More options.'}
          options={TIERS}
          value={tier ?? ''}
          onChange={(chosen) => change(tierChanges(chosen || null, runtime, bindings))}
        />
        <SelectField
          label="Delegation"
          options={DELEGATIONS}
          disabled={tier === 'sweep'}
          value={draft.delegation}
          onChange={(delegation) => change({ delegation, ...firstBindings(draft, bindings) })}
        />
      </div>
      <div className="field-row">
        <SelectField
          label="Reviews that it may ask for"
          options={REVIEWS}
          disabled={tier === 'sweep'}
          value={review ? `${review.effort} ${review.family}` : ''}
          onChange={(chosen) =>
            change({ review: REVIEWS.find(({ value }) => value === chosen)?.review ?? null })
          }
        />
        <SelectField
          label="Composed prompt"
          options={PROMPT_MODES}
          value={draft.promptMode}
          onChange={(promptMode) => change({ promptMode })}
        />
      </div>
      <Choice
        type="checkbox"
        label="Leave out my global instruction files"
        hint={
          canLeaveOut
            ? 'Those of the project are still loaded.'
            : `${runtime.label} cannot do that and keep those of the project.`
        }
        disabled={!canLeaveOut && draft.globalInstructions}
        checked={!draft.globalInstructions}
        onChange={(on) => change({ globalInstructions: !on })}
      />
      <ItemChoices form={form} bindings={bindings} />
    </>
  )
}

function ItemChoices({ form: { draft, runtime, change }, bindings }: SetupProps): ReactNode {
  const shelved = useShelf()?.items ?? []
  const named = (items: LibraryItem[], name: string): LibraryItem | undefined =>
    items.find((item) => item.name === name)
  const offered = [...shelved, ...draft.items.filter(({ name }) => !named(shelved, name))]
  if (offered.length === 0) return null
  return (
    <FieldGroup label="Hooks and subagents from the library">
      {offered.map((item) => {
        const own = named(draft.items, item.name)
        const others = draft.items.filter((other) => other !== own)
        const notes = [
          ...warningsAbout({ items: [own ?? item], approval: draft.approval }, runtime),
          own && JSON.stringify(own) !== JSON.stringify(item)
            ? 'The library’s has changed. Switch it off and on to take that.'
            : '',
        ]
        return (
          <Choice
            key={item.name}
            type="checkbox"
            label={item.name}
            hint={
              <>
                <span className="code peer-item">
                  <VisibleText text={describeItem(own ?? item)} />
                </span>
                {notes.join(' ')}
              </>
            }
            checked={own !== undefined}
            onChange={(on) =>
              change({ items: on ? [...others, item] : others, ...firstBindings(draft, bindings) })
            }
          />
        )
      })}
    </FieldGroup>
  )
}
