import type { ReactNode } from 'react'
import type { SetupScript } from '#shared/worktree'
import { Choice, TextField } from '../controls/Field'
import { VisibleText } from '../controls/VisibleText'
import { runsSetup, type WorktreeDraft } from './worktree-draft'

interface WorktreeFieldsProps {
  draft: WorktreeDraft
  name: string
  script: SetupScript | null | undefined
  onChange(draft: WorktreeDraft): void
}

export function WorktreeFields({ draft, name, script, onChange }: WorktreeFieldsProps): ReactNode {
  const change = (changes: Partial<WorktreeDraft>): void => onChange({ ...draft, ...changes })
  return (
    <>
      <Choice
        type="checkbox"
        label="Work in a new worktree"
        hint="A branch and a folder of its own, beside that repository."
        checked={draft.on}
        onChange={(on) => change({ on })}
      />
      {draft.on && (
        <div className="field-row">
          <TextField
            mono
            label="Branch"
            placeholder={name}
            value={draft.branch}
            onChange={(branch) => change({ branch })}
          />
          <TextField
            mono
            label="Begin from"
            placeholder="The main checkout’s branch"
            value={draft.base}
            onChange={(base) => change({ base })}
          />
        </div>
      )}
      {draft.on && script && (
        <>
          <Choice
            type="checkbox"
            label="Run the project’s set-up script"
            hint={
              script.accepted
                ? 'You have accepted this text before.'
                : 'It is new or changed, and runs as you. Read it first.'
            }
            checked={runsSetup(draft, script)}
            onChange={(on) => change({ setup: on ? script.digest : 'skip' })}
          />
          <pre className="code peer-script" title={script.file}>
            <VisibleText text={script.text.trimEnd()} />
          </pre>
        </>
      )}
    </>
  )
}
