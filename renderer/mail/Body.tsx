import { memo, type ReactNode, useState } from 'react'
import { countOf } from '#shared/wording'
import { copy } from '../controls/copy'
import { Markdown } from '../controls/Markdown'
import { ReadOnlyText } from '../controls/ReadOnlyText'
import { openingOf, withShortLines } from './thread'

/** Past this many characters a body is shown as its source, of which only the lines in sight are drawn. */
const MOST_FORMATTED = 10_000

export const Body = memo(function Body({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false)
  const opening = openingOf(text)
  const folds = opening.length < text.trimEnd().length
  return (
    <div className="message-body">
      {whole && text.length > MOST_FORMATTED ? (
        <ReadOnlyText label="Whole message" text={withShortLines(text)} />
      ) : (
        <Markdown text={whole ? text : opening} />
      )}
      {folds && (
        <button
          type="button"
          className="mail-link"
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
        >
          {whole ? 'Show less' : `Show all ${countOf(text.length, 'character')}`}
        </button>
      )}
      {folds && (
        <button type="button" className="mail-link" onClick={() => copy('The message', text)}>
          Copy
        </button>
      )}
    </div>
  )
})
