import { Minus, Monitor, Moon, Plus, Sun } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { withoutTilde } from '#shared/paths'
import { messageOf } from '#shared/refusal'
import type { Settings } from '#shared/settings'
import { commands } from '../app/commands'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { Choice, FieldGroup, TextField } from '../controls/Field'
import { Segmented } from '../controls/Segmented'
import { InstallationNote } from '../peer-form/InstallationNote'
import { PathField } from '../peer-form/PathField'
import { useFleet, useUserHome } from '../state/fleet'
import { toastError } from '../state/toasts'
import { closeDialog } from '../state/view'
import { AttentionFields } from './AttentionFields'
import './settings.css'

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

type Typed = Partial<Pick<Settings, 'editor' | 'binaries'>>

/** A choice applies at once; typed text applies when the focus leaves it or the dialog closes. */
export function SettingsDialog(): ReactNode {
  const settings = useFleet((fleet) => fleet.settings)
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  const home = useUserHome()
  const [typed, setTyped] = useState<Typed>({})
  const [error, setError] = useState<string | null>(null)
  const { editor, binaries } = { ...settings, ...typed }

  const save = async (changes: Partial<Settings>): Promise<void> => {
    if (Object.keys(changes).length === 0) return
    const paths = Object.entries(changes.binaries ?? {})
      .map(([id, path]) => [id, withoutTilde(path.trim(), home)])
      .filter(([, path]) => path)
    await engine.call('settings.update', {
      ...changes,
      ...(changes.binaries && { binaries: Object.fromEntries(paths) }),
    })
  }
  const apply = (changes: Partial<Settings>): void => {
    save(changes).then(
      () => setError(null),
      (failure: unknown) => setError(messageOf(failure)),
    )
  }
  const close = (): void => {
    save(typed).catch(toastError)
    closeDialog()
  }

  return (
    <Dialog
      wide
      title="Settings"
      error={error}
      onClose={close}
      onSubmit={close}
      footer={
        <Button type="submit" tone="primary">
          Done
        </Button>
      }
    >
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
      <fieldset className="settings-typed" onBlur={() => apply(typed)}>
        <TextField
          mono
          label="Editor command"
          placeholder="Find one automatically"
          hint="Opens path:line links, such as: code --goto {file}:{line}:{column}"
          value={editor}
          onChange={(editor) => setTyped({ ...typed, editor })}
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
              onChange={(path) =>
                setTyped({ ...typed, binaries: { ...binaries, [runtime.id]: path } })
              }
              onPick={(path) => apply({ binaries: { ...binaries, [runtime.id]: path } })}
            />
          ))}
      </fieldset>
    </Dialog>
  )
}
