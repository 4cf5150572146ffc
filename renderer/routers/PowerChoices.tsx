import type { ReactNode } from 'react'
import { POWER_WORDS, Power } from '#shared/router'
import { Choice, FieldGroup } from '../controls/Field'

export function toggled(powers: Power[], power: Power): Power[] {
  return Power.options.filter((one) => powers.includes(one) !== (one === power))
}

interface PowerChoicesProps {
  label: string
  offered: Power[]
  value: Power[]
  onChange(powers: Power[]): void
}

export function PowerChoices({ label, offered, value, onChange }: PowerChoicesProps): ReactNode {
  if (offered.length === 0) return null
  return (
    <FieldGroup label={label}>
      {offered.map((power) => (
        <Choice
          key={power}
          type="checkbox"
          {...POWER_WORDS[power]}
          checked={value.includes(power)}
          onChange={() => onChange(toggled(value, power))}
        />
      ))}
    </FieldGroup>
  )
}
