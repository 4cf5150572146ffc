import { ChevronDown } from 'lucide-react'
import { memo, type ReactNode, useState } from 'react'
import type { Ask } from '#shared/approval'
import { VisibleText } from '../controls/VisibleText'
import { countOf } from '../controls/wording'
import { relativeTo } from '../peers/paths'
import { diffLines, fold } from './content'

/** An element for each word of anything longer would make the card slow to draw. */
const MAX_WORD_WRAPPED = 10_000

/** All that the agent asks to run or write. A command is never folded, however long. */
export const AskContent = memo(function AskContent({ ask }: { ask: Ask }): ReactNode {
  const [unfolded, setUnfolded] = useState(false)
  const folded = unfolded || ask.kind === 'command' ? null : fold(ask.content)
  const text = folded?.shown ?? ask.content
  const lineCount = ask.content.split('\n').length
  return (
    <div className="ask" data-kind={ask.kind}>
      {ask.kind === 'edit' && <DiffTitle ask={ask} />}
      <pre className="ask-text" data-testid="content">
        {ask.kind === 'edit' ? (
          <Diff text={text} path={ask.summary} />
        ) : ask.kind === 'command' && text.length <= MAX_WORD_WRAPPED ? (
          <Words text={text} />
        ) : (
          <VisibleText text={text} />
        )}
      </pre>
      {ask.kind === 'command' && lineCount > 1 && (
        <p className="ask-length">{countOf(lineCount, 'line')}</p>
      )}
      {folded && (
        <button type="button" className="ask-unfold" onClick={() => setUnfolded(true)}>
          <ChevronDown />
          Show{' '}
          {folded.hiddenLines > 0
            ? countOf(folded.hiddenLines, 'more line')
            : countOf(folded.hiddenCharacters, 'more character')}
        </button>
      )}
    </div>
  )
})

/** A browser would break a line inside `--force`, where it reads as two other words. */
function Words({ text }: { text: string }): ReactNode {
  return text.split(/([ \t\n]+)/).map((part, index) =>
    index % 2 === 1 || part === '' ? (
      part
    ) : (
      <span key={index} className="ask-word">
        <VisibleText text={part} />
      </span>
    ),
  )
}

function DiffTitle({ ask }: { ask: Ask }): ReactNode {
  const lines = diffLines(ask.content)
  const count = (kind: string): number => lines.filter((line) => line.kind === kind).length
  return (
    <p className="diff-title mono">
      <span className="spacer">
        <VisibleText text={relativeTo(ask.cwd, ask.summary)} />
      </span>
      {lines[0]?.text === '--- /dev/null' && <span data-line="header">new</span>}
      <span data-line="added">+{count('added')}</span>
      <span data-line="removed">−{count('removed')}</span>
    </p>
  )
}

function Diff({ text, path }: { text: string; path: string }): ReactNode {
  const inTitle = ['--- /dev/null', `--- ${path}`, `+++ ${path}`]
  const lines = diffLines(text).filter(
    (line) => line.kind !== 'header' || !inTitle.includes(line.text),
  )
  return lines.map((line, index) => (
    <span key={index} className="diff-line" data-line={line.kind}>
      <VisibleText text={line.text} />
      {'\n'}
    </span>
  ))
}
