import type { ReactNode } from 'react'
import type { Settings } from '#shared/settings'
import { Choice, TextField } from '../controls/Field'
import { NUMBERS, type NumberKey, showNumber, type TypedNumbers } from './numbers'

interface FleetFieldsProps {
  settings: Settings
  /** The field that has the focus at first. */
  first: NumberKey | undefined
  typed: TypedNumbers
  problems: TypedNumbers
  onType(key: NumberKey, text: string): void
  onLeave(): void
  apply(changes: Partial<Settings>): void
}

/** The bounds within which the fleet runs itself. */
export function FleetFields(props: FleetFieldsProps): ReactNode {
  const { settings, first, typed, problems, onType, onLeave, apply } = props
  const fields = (...keys: NumberKey[]): ReactNode => (
    <div className="settings-numbers">
      {keys.map((key) => (
        <TextField
          key={key}
          data-autofocus={key === first || undefined}
          inputMode="decimal"
          label={NUMBERS[key].label}
          placeholder={NUMBERS[key].zero ?? undefined}
          trailing={<span className="settings-unit">{NUMBERS[key].unit}</span>}
          value={typed[key] ?? showNumber(key, settings[key])}
          problem={problems[key]}
          onChange={(text) => onType(key, text)}
          onBlur={onLeave}
        />
      ))}
    </div>
  )
  return (
    <>
      <Section
        title="Sleeping and waking"
        hint="An agent never sleeps while it works, waits for you, holds a draft or is attached."
      >
        {fields('sleepAfter', 'maxStarting')}
      </Section>
      <Section
        title="Runaway mail"
        hint="Two peers that keep answering each other are held until you release them."
      >
        {fields('pingPongLimit')}
      </Section>
      <Section
        title="Daily budget"
        hint="Muster warns at 80%. Once either is spent, mail between peers is held until the next day or a higher budget. Cost counts only where a runtime reports it."
      >
        {fields('budgetTokens', 'budgetDollars')}
      </Section>
      <Section title="Recordings">
        <Choice
          type="checkbox"
          label="Record terminals for replay"
          hint="Past any of these limits, the oldest recordings go."
          checked={settings.record}
          onChange={(record) => apply({ record })}
        />
        {fields('recordingPeerMb', 'recordingTotalMb', 'recordingDays')}
      </Section>
    </>
  )
}

function Section(props: { title: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <section className="settings-section" aria-label={props.title}>
      <header>
        <h3>{props.title}</h3>
        <p className="field-hint">{props.hint}</p>
      </header>
      {props.children}
    </section>
  )
}
