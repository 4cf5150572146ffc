import { type Extension, RangeSetBuilder, StateEffect, StateField } from '@codemirror/state'
import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from '@codemirror/view'
import type { Span } from '#shared/prompt/compose'
import { sourceOf } from './entries'

interface Marks {
  spans: Span[]
  /** The source that the editor shows. */
  open: string | null
}

export const setMarks = StateEffect.define<Marks>()

const marks = StateField.define<Marks>({
  create: () => ({ spans: [], open: null }),
  update: (value, { effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? value,
})

function linesInSight({ state, viewport }: EditorView): DecorationSet {
  const { spans, open } = state.field(marks)
  const lines = new RangeSetBuilder<Decoration>()
  for (const span of spans) {
    const end = Math.min(span.end, viewport.to)
    for (let at = Math.max(span.start, viewport.from); at <= end; ) {
      const { from, to } = state.doc.lineAt(at)
      const attributes = {
        'data-layer': span.layer,
        'data-open': String(sourceOf(span) === open),
        'data-path': String(span.file !== null && from === span.start),
      }
      lines.add(from, from, Decoration.line({ attributes }))
      at = to + 1
    }
  }
  return lines.finish()
}

/** Gives each line of a composed prompt the colour of its layer. */
export const spanMarks: Extension = [
  marks,
  ViewPlugin.define(
    (view) => ({
      lines: linesInSight(view),
      update() {
        this.lines = linesInSight(view)
      },
    }),
    { decorations: (plugin) => plugin.lines },
  ),
]
