import { type ReactNode, useState } from 'react'
import { LibraryItem } from '#shared/library-item'
import { Tier } from '#shared/tier'
import { asSentence, capitalized } from '#shared/wording'
import { engine } from '../../bridge'
import { Button } from '../../controls/Button'
import { Dialog } from '../../controls/Dialog'
import { SelectField, TextAreaField, TextField } from '../../controls/Field'
import { Segmented } from '../../controls/Segmented'
import { FormButtons } from '../../dialogs/FormButtons'
import { useSubmission } from '../../dialogs/use-submission'
import { useFleet } from '../../state/fleet'
import { toastError } from '../../state/toasts'
import { closeDialog, openDialog } from '../../state/view'

const KINDS = [
  { value: 'hook', label: 'Hook' },
  { value: 'subagent', label: 'Subagent' },
] as const

const BLANK = {
  name: '',
  event: 'PostToolUse',
  matcher: '',
  command: '',
  description: '',
  prompt: '',
  tier: '',
}
type Texts = typeof BLANK

function confirmRemoval(name: string): void {
  openDialog({
    type: 'confirm',
    title: `Remove ${name}?`,
    consequence: 'It leaves the library. Peers that have opted in keep their copies.',
    verb: 'Remove',
    proceed: () => void engine.call('item.remove', { name }).catch(toastError),
  })
}

export function ItemDialog({ item }: { item: LibraryItem | null }): ReactNode {
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  const [kind, setKind] = useState(item?.kind ?? 'hook')
  const [texts, setTexts] = useState<Texts>({
    ...BLANK,
    ...item,
    tier: (item?.kind === 'subagent' && item.tier) || '',
  })
  const [problems, setProblems] = useState<Partial<Texts>>({})
  const { busy, error, submit } = useSubmission()
  const bind = (
    key: keyof Texts,
  ): { value: string; problem?: string; onChange(text: string): void } => ({
    value: texts[key],
    problem: problems[key],
    onChange: (text) => {
      setTexts({ ...texts, [key]: text })
      setProblems({ ...problems, [key]: undefined })
    },
  })
  const save = (): void => {
    const { name, event, matcher, command, description, prompt, tier } = texts
    const fields =
      kind === 'hook' ? { event, matcher, command } : { description, prompt, tier: tier || null }
    const { data, error: wrong } = LibraryItem.safeParse({ kind, name: name.trim(), ...fields })
    const issues = wrong?.issues.map(({ path, message }) => [path[0], asSentence(message)])
    setProblems(Object.fromEntries(issues ?? []))
    if (data) submit(() => engine.call('item.save', { item: data, replace: item !== null }))
  }
  const events = [...new Set(runtimes.flatMap(({ hookEvents }) => hookEvents))].sort()
  const having = runtimes.filter(({ hookEvents }) => hookEvents.includes(texts.event))

  return (
    <Dialog
      wide
      title={item ? `Edit ${item.name}` : 'New hook or subagent'}
      error={error}
      onClose={closeDialog}
      onSubmit={save}
      footer={
        <>
          {item && <Button onClick={() => confirmRemoval(item.name)}>Remove…</Button>}
          <p className="field-hint spacer">A peer opts in when it is added or edited.</p>
          <FormButtons verb="Save" busy={busy} />
        </>
      }
    >
      {!item && (
        <>
          <Segmented label="Kind" value={kind} segments={KINDS} onChange={(to) => setKind(to)} />
          <TextField data-autofocus label="Name" {...bind('name')} />
        </>
      )}
      {kind === 'hook' ? (
        <>
          <div className="field-row">
            <SelectField
              label="Event"
              hint={`On ${having.map(({ label }) => label).join(' and ')}.`}
              options={events.map((event) => ({ value: event, label: event }))}
              {...bind('event')}
            />
            <TextField
              mono
              label="Matcher"
              placeholder="Edit|Write"
              hint="Empty matches all."
              {...bind('matcher')}
            />
          </div>
          <TextAreaField
            mono
            label="Command"
            hint="sh runs it as you, without asking, with the event as JSON on standard input."
            {...bind('command')}
          />
        </>
      ) : (
        <>
          <TextField label="When to use it" {...bind('description')} />
          <SelectField
            label="Tier"
            options={[
              { value: '', label: 'The peer’s own model' },
              ...Tier.options.map((tier) => ({ value: tier, label: capitalized(tier) })),
            ]}
            {...bind('tier')}
          />
          <TextAreaField label="Its prompt" {...bind('prompt')} />
        </>
      )}
    </Dialog>
  )
}
