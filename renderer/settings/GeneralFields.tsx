import { Minus, Monitor, Moon, Plus, Sun } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Settings } from '#shared/settings'
import { commands } from '../app/commands'
import { IconButton } from '../controls/Button'
import { Choice, FieldGroup, TextField } from '../controls/Field'
import { Segmented } from '../controls/Segmented'
import { InstallationNote } from '../peer-form/InstallationNote'
import { PathField } from '../peer-form/PathField'
import { useFleet } from '../state/fleet'
import { AttentionFields } from './AttentionFields'

const THEMES = [
  { value: 'system', label: 'System', icon: Monitor },
  { value: 'dark', label: 'Dark', icon: Moon },
  { value: 'light', label: 'Light', icon: Sun },
] as const

const ON_QUIT: { value: Settings['onQuit']; label: string; hint: string }[] = [
  {
    value: 'serve',
    label: 'Keep everything running',
    hint: 'A background engine takes over, so messages are still delivered.',
  },
  {
    value: 'leave',
    label: 'Leave only the peers running',
    hint: 'Messages and requests wait until you open Muster again.',
  },
  {
    value: 'sleep',
    label: 'Put the peers to sleep',
    hint: 'Their processes end. Conversations resume at the next start.',
  },
]

export type TypedTexts = Partial<Pick<Settings, 'editor' | 'binaries'>>

interface GeneralFieldsProps {
  /** With what has been typed and is not yet applied. */
  settings: Settings
  onType(texts: TypedTexts): void
  onLeave(): void
  apply(changes: Partial<Settings>): void
}

export function GeneralFields({ settings, onType, onLeave, apply }: GeneralFieldsProps): ReactNode {
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  const { editor, binaries } = settings
  return (
    <>
      <div className="field-row">
        <FieldGroup label="Theme">
          <Segmented
            label="Theme"
            value={settings.theme}
            segments={THEMES}
            onChange={(theme) => apply({ theme })}
          />
        </FieldGroup>
        <FieldGroup label="Terminal text">
          <div className="stepper">
            <IconButton icon={Minus} label="Smaller" onClick={commands.fontSmaller.run} />
            <output>{settings.fontSize} px</output>
            <IconButton icon={Plus} label="Bigger" onClick={commands.fontBigger.run} />
          </div>
        </FieldGroup>
      </div>
      <AttentionFields settings={settings} apply={apply} />
      <FieldGroup label="When you quit">
        {ON_QUIT.map(({ value, label, hint }) => (
          <Choice
            key={value}
            type="radio"
            name="on-quit"
            label={label}
            hint={hint}
            checked={settings.onQuit === value}
            onChange={() => apply({ onQuit: value })}
          />
        ))}
      </FieldGroup>
      <fieldset className="settings-typed" onBlur={onLeave}>
        <TextField
          mono
          label="Editor command"
          placeholder="Find one automatically"
          hint="Opens path:line links, such as: code --goto {file}:{line}:{column}"
          value={editor}
          onChange={(editor) => onType({ editor })}
        />
        {runtimes
          .filter(({ kind }) => kind === 'agent')
          .map((runtime) => (
            <PathField
              key={runtime.id}
              kind="file"
              label={`${runtime.label} binary`}
              placeholder="Find it on your login shell's PATH"
              hint={<InstallationNote runtime={runtime} />}
              value={binaries[runtime.id] ?? ''}
              onChange={(path) => onType({ binaries: { ...binaries, [runtime.id]: path } })}
              onPick={(path) => apply({ binaries: { ...binaries, [runtime.id]: path } })}
            />
          ))}
      </fieldset>
    </>
  )
}
