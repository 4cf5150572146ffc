import { type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import { withoutTilde } from '#shared/paths'
import { messageOf } from '#shared/refusal'
import type { Settings } from '#shared/settings'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { Segmented } from '../controls/Segmented'
import { HostSettings } from '../hosts/HostSettings'
import { PresetSettings } from '../presets/PresetSettings'
import { RouterSettings } from '../routers/RouterSettings'
import { ScheduleList } from '../schedules/ScheduleList'
import { useFleet, useUserHome } from '../state/fleet'
import { toast, toastError } from '../state/toasts'
import { closeDialog } from '../state/view'
import { FleetFields } from './FleetFields'
import { GeneralFields, type TypedTexts } from './GeneralFields'
import { NUMBERS, type NumberKey, readNumbers, type TypedNumbers } from './numbers'
import { PAGES, type SettingsPage } from './pages'
import './settings.css'

interface SettingsDialogProps {
  /** The number that it opens at. */
  at?: NumberKey
  page?: SettingsPage
}

/** A choice applies at once; typed text applies when the focus leaves it or the dialog closes. */
export function SettingsDialog({
  at,
  page: first = at ? 'fleet' : 'general',
}: SettingsDialogProps): ReactNode {
  const settings = useFleet((fleet) => fleet.settings)
  const home = useUserHome()
  const [page, setPage] = useState(first)
  const [texts, setTexts] = useState<TypedTexts>({})
  const [numbers, setNumbers] = useState<TypedNumbers>({})
  const [shownProblems, showProblems] = useState<TypedNumbers>({})
  const [error, setError] = useState<string | null>(null)
  const { values, problems } = readNumbers(numbers)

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
  const report = (change: Promise<unknown>): void => {
    change.then(
      () => setError(null),
      (failure: unknown) => setError(messageOf(failure)),
    )
  }
  const apply = (changes: Partial<Settings>): void => report(save(changes))
  const leave = (): void => {
    showProblems(problems)
    apply({ ...texts, ...values })
  }
  const close = (): void => {
    save({ ...texts, ...values }).catch(toastError)
    for (const [key, problem] of Object.entries(problems)) {
      toast('error', `“${NUMBERS[key as NumberKey].label}” was not changed. ${problem}`)
    }
    closeDialog()
  }
  const goToProblem = (): void => {
    flushSync(() => {
      setPage('fleet')
      leave()
    })
    document.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus()
  }

  return (
    <Dialog
      wide
      title="Settings"
      error={error}
      onClose={close}
      onSubmit={Object.keys(problems).length > 0 ? goToProblem : close}
      footer={
        <Button type="submit" tone="primary">
          Done
        </Button>
      }
    >
      <Segmented label="Page" value={page} segments={PAGES} onChange={(to) => setPage(to)} />
      {page === 'presets' && <PresetSettings report={report} />}
      {page === 'hosts' && <HostSettings report={report} />}
      {page === 'routers' && <RouterSettings report={report} />}
      {page === 'schedules' && <ScheduleList report={report} />}
      {page === 'general' && (
        <GeneralFields
          settings={{ ...settings, ...texts }}
          onType={(typed) => setTexts({ ...texts, ...typed })}
          onLeave={leave}
          apply={apply}
        />
      )}
      {page === 'fleet' && (
        <FleetFields
          settings={settings}
          first={at}
          typed={numbers}
          problems={shownProblems}
          onType={(key, text) => {
            setNumbers({ ...numbers, [key]: text })
            showProblems({ ...shownProblems, [key]: undefined })
          }}
          onLeave={leave}
          apply={apply}
        />
      )}
    </Dialog>
  )
}
