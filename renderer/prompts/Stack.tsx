import { Lock, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Composition } from '#shared/prompt/compose'
import {
  DOCTRINE_FILE,
  FRAGMENTS_DIR,
  Layer,
  layerOf,
  type Root,
  switchOf,
} from '#shared/prompt/files'
import { countOf } from '#shared/wording'
import { VisibleText } from '../controls/VisibleText'
import { openDialog } from '../state/view'
import { type Entry, entriesOf } from './entries'
import { FileContextMenu } from './FileMenu'
import { actionsFor, isSwitchedOff, setSwitch } from './file-actions'
import { useTextDrop } from './library/use-text-drop'
import { runRowKey, stepRows, useFocusOnArrival } from './row-keys'
import { DraftMark, EntryTokens, Tokens } from './row-parts'
import { DRAGGED_FILE } from './Scopes'
import { type Opened, openFile, useOpenSource, usePrompts, useSubject } from './store'
import { LAYER_LABELS, SCOPE_LABELS } from './wording'

/** The five layers in the order of the prompt, each with its files. */
export function Stack(props: { opened: Opened; composition: Composition }): ReactNode {
  const { sources } = props.opened
  const { text, spans } = props.composition
  const drop = useTextDrop(props.opened.peer)
  const entries = entriesOf(
    sources,
    usePrompts((prompts) => prompts.drafts),
  )
  return (
    <nav aria-label="Layers" className="prompt-stack" onKeyDown={stepRows} {...drop}>
      {Layer.options.map((layer, index) => {
        const files = entries.filter(({ name }) => layerOf(name) === layer)
        const made = spans.find((span) => span.layer === layer && !span.file)
        return (
          <section key={layer} data-layer={layer} aria-label={LAYER_LABELS[layer]}>
            <h3 className="section-title prompt-layer">
              {index + 1} · {LAYER_LABELS[layer]}
            </h3>
            {made && (
              <GeneratedRow
                layer={layer}
                label={layer === 'peers' ? countOf(sources.known.length, 'peer') : 'Facts'}
                text={text.slice(made.start, made.end)}
              />
            )}
            {files.map((entry) => (
              <FileRow key={entry.path} entry={entry} roots={sources.roots} />
            ))}
            {!made && files.length === 0 && <Vacancy layer={layer} />}
          </section>
        )
      })}
    </nav>
  )
}

const FIRST_NAMES: Partial<Record<Layer, string>> = {
  doctrine: DOCTRINE_FILE,
  domains: '',
  fragments: `${FRAGMENTS_DIR}/notes.md`,
}

function Vacancy({ layer }: { layer: Layer }): ReactNode {
  const name = FIRST_NAMES[layer]
  if (name === undefined)
    return (
      <p className="prompt-none">{layer === 'identity' ? 'Written for each peer' : 'None yet'}</p>
    )
  return (
    <div className="prompt-row muted">
      <Plus />
      <button type="button" onClick={() => openDialog({ type: 'prompt-name', name })}>
        Add a file
      </button>
    </div>
  )
}

function GeneratedRow(props: { layer: Layer; label: string; text: string }): ReactNode {
  const { layer, label, text } = props
  const current = useOpenSource() === layer
  return (
    <div className="prompt-row" data-current={current}>
      <Lock className="muted" />
      <button
        type="button"
        data-source={layer}
        aria-current={current}
        onClick={() => openFile(layer)}
      >
        <span className="truncate spacer">{label}</span>
        <span className="prompt-scope">generated</span>
        <Tokens text={text} />
      </button>
    </div>
  )
}

function FileRow({ entry, roots }: { entry: Entry; roots: Root[] }): ReactNode {
  const { path, name, scope } = entry
  const peer = useSubject()
  const current = useOpenSource() === path
  const off = isSwitchedOff(entry, peer)
  const actions = actionsFor(entry, roots, peer)
  const button = useFocusOnArrival(current)
  return (
    <FileContextMenu actions={actions}>
      <div className="prompt-row" data-file={switchOf(entry)} data-current={current} data-off={off}>
        {peer && (
          <input
            type="checkbox"
            tabIndex={-1}
            aria-label={`In the prompt of ${peer.name}`}
            title={`In the prompt of ${peer.name}`}
            checked={!off}
            onChange={() => setSwitch(entry, peer, off)}
          />
        )}
        <button
          type="button"
          ref={button}
          draggable
          data-source={path}
          aria-current={current}
          onClick={() => openFile(path)}
          onKeyDown={(event) => runRowKey(event, path, actions)}
          onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_FILE, path)}
        >
          <span className="truncate">
            <VisibleText text={name.replace(/^.*\//, '')} />
          </span>
          <DraftMark entry={entry} />
          <span className="spacer" />
          <span className="prompt-scope">{SCOPE_LABELS[scope]}</span>
          <EntryTokens entry={entry} />
        </button>
      </div>
    </FileContextMenu>
  )
}
