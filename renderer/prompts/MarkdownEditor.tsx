import { history, historyKeymap } from '@codemirror/commands'
import { markdown } from '@codemirror/lang-markdown'
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { Compartment, EditorState, type Extension } from '@codemirror/state'
import { EditorView, keymap, placeholder } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { type ReactNode, useEffect, useRef } from 'react'
import { MAX_DRAFT_LENGTH } from '#shared/prompt/change'
import { fromOutside, useTextView, wholeText } from '../controls/text-view'
import { toast } from '../state/toasts'
import { usePrompts } from './store'

const colours = HighlightStyle.define([
  { tag: tags.heading, color: 'var(--accent)', fontWeight: '600' },
  { tag: tags.strong, fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.monospace, tags.url], color: 'var(--good)' },
  { tag: [tags.processingInstruction, tags.comment, tags.quote], color: 'var(--muted)' },
])

/** Past this many characters, parsing would be most of what a keystroke costs. */
const MAX_PARSED = 200_000
const isParsed = (length: number): boolean => length <= MAX_PARSED

/** Only the grammar: a prompt is exact text, so nothing is completed or rewritten on the way in. */
const { language } = markdown()
const grammar = new Compartment()
const grammarFor = (length: number): Extension => (isParsed(length) ? language : [])

const fitGrammar = EditorState.transactionExtender.of(({ changes: { length, newLength } }) =>
  isParsed(length) === isParsed(newLength)
    ? null
    : { effects: grammar.reconfigure(grammarFor(newLength)) },
)

/** What no draft could hold never gets in. */
const withinLimit = EditorState.changeFilter.of(({ changes }) => {
  if (changes.newLength <= MAX_DRAFT_LENGTH) return true
  toast('error', 'That text was not inserted: a prompt file holds at most 1 MB.')
  return false
})

interface MarkdownEditorProps {
  text: string
  onEdit(text: string): void
  onSave(): void
}

export function MarkdownEditor(props: MarkdownEditorProps): ReactNode {
  const latest = useRef(props)
  latest.current = props
  const save = (): boolean => {
    latest.current.onSave()
    return true
  }
  const [mount, view] = useTextView('Editor', props.text, () => [
    history(),
    withinLimit,
    grammar.of(grammarFor(props.text.length)),
    fitGrammar,
    syntaxHighlighting(colours),
    placeholder('Write in Markdown. Nothing reaches a peer until you apply it.'),
    keymap.of([{ key: 'Mod-s', run: save }, { key: 'Mod-Enter', run: save }, ...historyKeymap]),
    EditorView.updateListener.of(({ transactions, state }) => {
      if (transactions.some((step) => step.docChanged && !step.annotation(fromOutside)))
        latest.current.onEdit(state.field(wholeText))
    }),
  ])

  const caret = usePrompts((prompts) => prompts.caret)
  useEffect(() => {
    if (!view || caret === null) return
    const anchor = Math.min(caret, view.state.doc.length)
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
    })
    view.focus()
    usePrompts.setState({ caret: null })
  }, [view, caret])

  return <div className="text-view" ref={mount} />
}
