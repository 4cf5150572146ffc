import { FolderPlus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Settings } from '#shared/settings'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import type { Report } from '../settings/pages'
import { useLatestAnswer } from '../state/query'
import { openDialog } from '../state/view'
import './hosts.css'

const CLEAN_UP = {
  cleanTmpHours: 'Every so many hours',
  cleanTmpDays: 'Delete what is older, in days',
  cleanTmpMb: 'Then keep at most, in MB',
} as const

const backToHosts = (): void => openDialog({ type: 'settings', page: 'hosts' })

function askForWorkspace(host: string): void {
  openDialog({
    type: 'form',
    title: 'Add a workspace',
    verb: 'Add',
    fields: {
      name: { label: 'Name', placeholder: 'app' },
      path: { label: 'Folder', placeholder: '~/code/app', hint: 'On that machine.' },
    },
    submit: ({ name = '', path = '' }) =>
      engine.call('workspace.add', { name: name.trim(), path: path.trim() }, host),
    onDone: backToHosts,
  })
}

function askForCleanUp(host: string, settings: Settings): void {
  const keys = Object.keys(CLEAN_UP) as (keyof typeof CLEAN_UP)[]
  const numberIn = (key: keyof typeof CLEAN_UP, text = ''): [string, number] => {
    if (/^\d*\.?\d+$/.test(text.trim())) return [key, Number(text)]
    throw new Error(`“${CLEAN_UP[key]}” needs a number.`)
  }
  openDialog({
    type: 'form',
    title: 'Clean-up',
    verb: 'Save',
    fields: {
      on: {
        kind: 'switch',
        label: 'Keep each workspace’s .agent/tmp/ small',
        hint: 'Only files there that git ignores are deleted, the oldest first.',
        initial: settings.cleanTmp ? 'on' : '',
      },
      ...Object.fromEntries(
        keys.map((key) => [key, { label: CLEAN_UP[key], initial: String(settings[key]) }]),
      ),
    },
    submit: async (typed) => {
      const numbers = Object.fromEntries(keys.map((key) => numberIn(key, typed[key])))
      await engine.call('settings.update', { cleanTmp: typed.on === 'on', ...numbers }, host)
    },
    onDone: backToHosts,
  })
}

/** The rows of one machine's box: the folders that it offers, and their clean-up. */
export function Workspaces({ host, report }: { host: string; report: Report }): ReactNode {
  const [removals, setRemovals] = useState(0)
  const { value, error } = useLatestAnswer(`${host} ${removals}`, (client) =>
    Promise.all([client.call('workspace.list', {}, host), client.call('settings.get', {}, host)]),
  )
  const [workspaces = [], settings] = value ?? []
  const remove = (name: string): void =>
    report(engine.call('workspace.remove', { name }, host).then(() => setRemovals((n) => n + 1)))
  return (
    <>
      {workspaces.map(({ name, path, problem }) => (
        <div key={name} className="settings-row host-workspace">
          <span>{name}</span>
          <span className={`spacer truncate ${problem ? 'field-problem' : 'field-hint mono'}`}>
            {visibleText(problem ?? path)}
          </span>
          <IconButton icon={X} label={`Stop offering ${name}`} onClick={() => remove(name)} />
        </div>
      ))}
      <div className="settings-row host-workspace">
        <Button icon={FolderPlus} onClick={() => askForWorkspace(host)}>
          Add a workspace…
        </Button>
        <span className="spacer field-problem">{error}</span>
        {settings && workspaces.length > 0 && (
          <Button onClick={() => askForCleanUp(host, settings)}>
            Clean-up: {settings.cleanTmp ? 'on' : 'off'}…
          </Button>
        )}
      </div>
    </>
  )
}
