import { defaultKeymap } from '@codemirror/commands'
import { search, searchKeymap } from '@codemirror/search'
import { Annotation, EditorState, type Extension, StateField, Transaction } from '@codemirror/state'
import { EditorView, highlightSpecialChars, keymap } from '@codemirror/view'
import { type RefCallback, useCallback, useLayoutEffect, useState } from 'react'
import { HIDDEN, spell } from '#shared/visible-text'
import { differenceOf } from './difference'
import './visible-text.css'
import './text-view.css'

/** Marks a change that the owner did not type. */
export const fromOutside = Annotation.define<true>()

/** It keeps a cursor, so that keys move through it, select and copy. */
export const readOnly: Extension = [
  EditorState.readOnly.of(true),
  EditorState.lineSeparator.of('\n'),
]

/** The document as one string. Splicing it is far quicker than joining all its lines anew. */
export const wholeText = StateField.define<string>({
  create: ({ doc }) => doc.toString(),
  update(before, { changes }) {
    let [after, kept] = ['', 0]
    changes.iterChanges((from, to, _fromAfter, _toAfter, inserted) => {
      after += before.slice(kept, from) + inserted.toString()
      kept = to
    })
    return after + before.slice(kept)
  },
})

const common: Extension = [
  wholeText,
  EditorView.lineWrapping,
  search({ top: true }),
  keymap.of([...searchKeymap, ...defaultKeymap]),
  highlightSpecialChars({
    specialChars: new RegExp(HIDDEN, 'gu'),
    render: (code) =>
      Object.assign(document.createElement('mark'), {
        className: 'hidden-character',
        title: 'A character that is normally invisible',
        textContent: spell(String.fromCodePoint(code)),
      }),
  }),
]

/**
 * A CodeMirror that follows `text`. It draws only the lines in sight, so a megabyte costs what a
 * page does. The label and the extensions are those of the first render.
 */
export function useTextView(
  label: string,
  text: string,
  extensions: () => Extension,
): [RefCallback<HTMLElement>, EditorView | null] {
  const [view, setView] = useState<EditorView | null>(null)
  const [state] = useState(() =>
    EditorState.create({
      doc: text,
      extensions: [
        extensions(),
        common,
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      ],
    }),
  )
  const mount = useCallback(
    (parent: HTMLElement) => {
      const made = new EditorView({ parent, state })
      setView(made)
      return () => made.destroy()
    },
    [state],
  )
  useLayoutEffect(() => {
    const changes = view && differenceOf(view.state.field(wholeText), text)
    const annotations = [fromOutside.of(true), Transaction.addToHistory.of(false)]
    if (changes) view.dispatch({ changes, annotations })
  }, [view, text])
  return [mount, view]
}
