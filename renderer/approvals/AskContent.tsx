import { ChevronDown } from 'lucide-react'
import { memo, type ReactNode, useState } from 'react'
import type { Ask } from '#shared/approval'
import { countOf } from '#shared/wording'
import { Code } from '../controls/Code'
import { Diff } from '../controls/Diff'
import { onDemand } from '../controls/on-demand'
import { VisibleText } from '../controls/VisibleText'
import { fold } from './fold'

const Markdown = onDemand<{ text: string }>(
  async () => (await import('../controls/Markdown')).Markdown,
  ({ text }) => (
    <pre className="code">
      <VisibleText text={text} />
    </pre>
  ),
)

/** An element for each word of anything longer would make the card slow to draw. */
const MAX_WORD_WRAPPED = 10_000

/** All that the agent asks to run or write. A command or a dialog is never folded, however long. */
export const AskContent = memo(function AskContent({ ask }: { ask: Ask }): ReactNode {
  const [unfolded, setUnfolded] = useState(false)
  const whole = unfolded || ask.kind === 'command' || ask.kind === 'dialog'
  const folded = whole ? null : fold(ask.content)
  const lineCount = ask.content.split('\n').length
  return (
    <div className="ask" data-kind={ask.kind}>
      <div data-testid="content">
        <Content ask={ask} shown={folded?.shown ?? ask.content} />
      </div>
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

function Content({ ask, shown }: { ask: Ask; shown: string }): ReactNode {
  const { kind, content, summary, cwd } = ask
  if (kind === 'plan') return <Markdown text={shown} />
  if (kind === 'edit')
    return <Diff text={content} fileName={summary} folder={cwd} limit={shown.length} />
  return (
    <pre className="ask-text code">
      {kind === 'command' && shown.length <= MAX_WORD_WRAPPED ? (
        <Words text={shown} />
      ) : (
        <Code text={shown} language={kind === 'tool' ? 'json' : null} />
      )}
    </pre>
  )
}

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
