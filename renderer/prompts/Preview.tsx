import { EditorView, keymap } from '@codemirror/view'
import { memo, type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import type { Peer } from '#shared/peer'
import { type Composition, estimateTokens } from '#shared/prompt/compose'
import { Layer } from '#shared/prompt/files'
import { Segmented } from '../controls/Segmented'
import { VisibleText } from '../controls/VisibleText'
import { countOf } from '../controls/wording'
import { DriftNotice } from '../drift/DriftNotice'
import { useRuntime } from '../state/fleet'
import { originOf, sourceOf } from './entries'
import { configure } from './file-actions'
import { Notice } from './Notice'
import { setMarks, spanMarks } from './span-marks'
import { openFile, useOpenSource, useSubject } from './store'
import { readOnly, useTextView } from './text-view'
import { LAYER_LABELS } from './wording'

interface PreviewProps {
  composition: Composition
  /** It holds edits that are not applied. */
  drafted: boolean
}

/** The right column: the composed prompt, byte for byte. */
export const Preview = memo(function Preview({ composition, drafted }: PreviewProps): ReactNode {
  const { text, problems } = composition
  const peer = useSubject()
  const verb = drafted ? 'would get' : 'gets'
  return (
    <section className="prompt-preview" aria-label="Preview">
      <header className="view-header">
        <h2 className="truncate spacer">
          {peer ? `Exactly what ${peer.name} ${verb}` : `What every peer ${verb}`}
        </h2>
        <span className="muted">about {countOf(estimateTokens(text), 'token')}</span>
      </header>
      <DriftNotice peer={peer} />
      <Proportions composition={composition} />
      {problems.map((problem) => (
        <Notice key={problem}>
          <strong>
            {peer ? `${peer.name} cannot start.` : 'No peer that uses this file can start.'}
          </strong>{' '}
          <VisibleText text={problem} />
        </Notice>
      ))}
      <Composed composition={composition} />
      <footer className="prompt-footer">
        {peer ? (
          <Delivery peer={peer} />
        ) : (
          <span className="muted truncate">Choose a peer to see its whole prompt.</span>
        )}
      </footer>
    </section>
  )
})

function Proportions({ composition: { text, spans } }: { composition: Composition }): ReactNode {
  const shares = Layer.options
    .map((layer) => ({
      layer,
      tokens: spans
        .filter((span) => span.layer === layer)
        .reduce((sum, { start, end }) => sum + estimateTokens(text.slice(start, end)), 0),
    }))
    .filter(({ tokens }) => tokens > 0)
    .map((share) => ({
      ...share,
      label: `${LAYER_LABELS[share.layer]}: ${countOf(share.tokens, 'token')}`,
    }))
  return (
    <div className="prompt-bar" role="img" aria-label={shares.map(({ label }) => label).join(', ')}>
      {shares.map(({ layer, tokens, label }) => (
        <span key={layer} data-layer={layer} title={label} style={{ flexGrow: tokens }} />
      ))}
    </div>
  )
}

function Composed({ composition }: { composition: Composition }): ReactNode {
  const latest = useRef(composition)
  latest.current = composition
  const open = useOpenSource()
  const openAtCursor = ({ state }: EditorView): boolean => {
    const { empty, head } = state.selection.main
    const origin = empty && originOf(latest.current, head)
    if (origin) openFile(origin.source, origin.source.startsWith('/') ? origin.offset : null)
    return Boolean(origin)
  }
  const [mount, view] = useTextView('Composed prompt', composition.text, () => [
    readOnly,
    spanMarks,
    keymap.of([{ key: 'Enter', run: openAtCursor }]),
    EditorView.domEventHandlers({ click: (_, clicked) => openAtCursor(clicked) }),
  ])
  const { spans } = composition
  useLayoutEffect(
    () => view?.dispatch({ effects: setMarks.of({ spans, open }) }),
    [view, spans, open],
  )

  // Another source is brought into sight, unless some of it is there already.
  useEffect(() => {
    const span = latest.current.spans.find((one) => sourceOf(one) === open)
    if (!view || !span) return
    const { scrollTop, clientHeight } = view.scrollDOM
    const [top, bottom] = [view.lineBlockAt(span.start).bottom, view.lineBlockAt(span.end).bottom]
    if (bottom < scrollTop || top > scrollTop + clientHeight)
      view.dispatch({ effects: EditorView.scrollIntoView(span.start, { y: 'start', yMargin: 24 }) })
  }, [view, open])

  return <div className="text-view" ref={mount} />
}

const MODES = [
  { value: 'append', label: 'Adds to' },
  { value: 'replace', label: 'Replaces' },
] as const

function Delivery({ peer }: { peer: Peer }): ReactNode {
  const runtime = useRuntime(peer)
  if (runtime?.kind !== 'agent')
    return <span className="muted truncate">The program finds it in $MUSTER_PROMPT_FILE.</span>
  return (
    <>
      <Segmented
        label="How the prompt is given"
        value={peer.promptMode}
        segments={MODES}
        onChange={(promptMode) => configure(peer, { promptMode })}
      />
      <span className="muted truncate">{runtime.label}’s own prompt</span>
    </>
  )
}
