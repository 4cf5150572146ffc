import { EditorState, type StateEffect } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { memo, type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import type { Peer } from '#shared/peer'
import { type Composition, estimateTokens } from '#shared/prompt/compose'
import { Layer } from '#shared/prompt/files'
import { countOf } from '#shared/wording'
import { Segmented } from '../controls/Segmented'
import { readOnly, useTextView } from '../controls/text-view'
import { VisibleText } from '../controls/VisibleText'
import { DriftNotice } from '../drift/DriftNotice'
import { ProgramPrompt } from '../peers/ProgramPrompt'
import { useRuntime } from '../state/fleet'
import { originOf, sourceOf } from './entries'
import { configure } from './file-actions'
import { Notice } from './Notice'
import { setMarks, spanMarks } from './span-marks'
import { openFile, useOpenSource, useSubject } from './store'
import { LAYER_LABELS } from './wording'

interface PreviewProps {
  composition: Composition
  /** It holds edits that are not applied. */
  drafted: boolean
}

/** The right column: the composed prompt, byte for byte. */
export const Preview = memo(function Preview({ composition, drafted }: PreviewProps): ReactNode {
  const { problems } = composition
  const shares = sharesOf(composition)
  const total = shares.reduce((sum, { tokens }) => sum + tokens, 0)
  const peer = useSubject()
  const verb = drafted || problems.length > 0 ? 'would get' : 'gets'
  return (
    <section className="prompt-preview" aria-label="Preview">
      <header className="view-header">
        <h2 className="truncate spacer">
          {peer ? `Exactly what ${peer.name} ${verb}` : `What every peer ${verb}`}
        </h2>
        <span className="muted">about {countOf(total, 'token')}</span>
      </header>
      <DriftNotice peer={peer} />
      <div className="prompt-problems">
        {problems.map((problem) => (
          <Notice key={problem}>
            <strong>
              {peer ? `${peer.name} cannot start.` : 'No peer that uses this file can start.'}
            </strong>{' '}
            <VisibleText text={problem} />
          </Notice>
        ))}
      </div>
      {peer?.promptMode === 'none' && (
        <p className="prompt-withheld">
          {peer.name} is given no composed prompt. Change that below.
        </p>
      )}
      <Proportions shares={shares} />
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

interface Share {
  layer: Layer
  tokens: number
  label: string
}

function sharesOf({ text, spans }: Composition): Share[] {
  return Layer.options.flatMap((layer) => {
    const tokens = spans
      .filter((span) => span.layer === layer)
      .reduce((sum, { start, end }) => sum + estimateTokens(text.slice(start, end)), 0)
    const label = `${LAYER_LABELS[layer]}: ${countOf(tokens, 'token')}`
    return tokens > 0 ? { layer, tokens, label } : []
  })
}

function Proportions({ shares }: { shares: Share[] }): ReactNode {
  return (
    <div
      className="prompt-bar"
      role="img"
      aria-label={shares.map(({ label }) => label).join(', ') || 'Empty'}
    >
      {shares.map(({ layer, tokens, label }) => (
        <span key={layer} data-layer={layer} title={label} style={{ flexGrow: tokens }} />
      ))}
    </div>
  )
}

/** What is being typed in the editor stays in sight here. */
const followTyping = EditorState.transactionExtender.of(({ changes }) => {
  if (!document.activeElement?.closest('.prompt-source .cm-content')) return null
  const effects: StateEffect<unknown>[] = []
  changes.iterChangedRanges((_fromBefore, _toBefore, from) => {
    effects.push(EditorView.scrollIntoView(from, { yMargin: 48 }))
  })
  return { effects }
})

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
    followTyping,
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
  { value: 'none', label: 'Keeps only' },
] as const

function Delivery({ peer }: { peer: Peer }): ReactNode {
  const runtime = useRuntime(peer)
  const choose = (promptMode: Peer['promptMode']): void => void configure(peer, { promptMode })
  if (!runtime?.settings.includes('promptMode')) return null
  if (runtime.kind !== 'agent') return <ProgramPrompt mode={peer.promptMode} onChange={choose} />
  return (
    <>
      <Segmented
        label="How the prompt is given"
        value={peer.promptMode}
        segments={MODES}
        onChange={choose}
      />
      <span className="muted truncate">{runtime.label}’s own prompt</span>
    </>
  )
}
