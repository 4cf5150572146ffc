import { ChevronRight, Info, Mail } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { MAX_ENTRY_CHARS, type Passage, speakerOf } from '#shared/history'
import { excerpt } from '#shared/visible-text'
import { countOf } from '#shared/wording'
import { Markdown } from '../controls/Markdown'
import { momentOf, whenOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'

const FOLDED_LENGTH = 200

interface PassageViewProps {
  passage: Passage
  peerName: string
  /** Of a tool call or its result. */
  open: boolean
  onToggle(position: number): void
}

export const PassageView = memo(function PassageView(props: PassageViewProps): ReactNode {
  const { passage, peerName } = props
  const { kind, text, at } = passage
  if (kind === 'call' || kind === 'result') return <Folded {...props} />
  if (kind === 'note') {
    return (
      <div className="passage-note">
        <Info />
        <Body passage={passage} />
      </div>
    )
  }
  return (
    <div className={kind === 'reply' ? 'passage-reply' : 'passage-prompt'}>
      <header>
        {kind === 'mail' && <Mail />}
        <strong>{speakerOf(passage, peerName)}</strong>
        <time title={momentOf(at)}>{whenOf(at, Date.now())}</time>
      </header>
      <Body passage={passage}>{kind === 'reply' && <Markdown text={text} />}</Body>
    </div>
  )
})

function Folded({ passage, peerName, open, onToggle }: PassageViewProps): ReactNode {
  const { kind, text, position } = passage
  const lines = text.trimEnd().split('\n').length
  return (
    <div className="passage-tool" data-kind={kind}>
      <button type="button" aria-expanded={open} onClick={() => onToggle(position)}>
        <ChevronRight />
        <strong className="truncate">
          <VisibleText text={speakerOf(passage, peerName)} />
        </strong>
        <span className="mono truncate spacer">
          {!open && <VisibleText text={excerpt(text, FOLDED_LENGTH)} />}
        </span>
        {lines > 1 && <span>{countOf(lines, 'line')}</span>}
      </button>
      {open && (
        <Body passage={passage}>
          <pre className="code">
            <VisibleText text={text.trimEnd() || '(nothing)'} />
          </pre>
        </Body>
      )}
    </div>
  )
}

function Body({ passage, children }: { passage: Passage; children?: ReactNode }): ReactNode {
  const { text, omitted } = passage
  return (
    <div className="passage-body">
      {children || (
        <p className="passage-text">
          <VisibleText text={text} />
        </p>
      )}
      {omitted > 0 && (
        <p className="field-hint">
          Cut at {countOf(MAX_ENTRY_CHARS, 'character')}. The agent's transcript has the other{' '}
          {omitted.toLocaleString('en')}.
        </p>
      )}
    </div>
  )
}
