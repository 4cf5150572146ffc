import { type CSSProperties, memo, type ReactNode } from 'react'
import { relativeTo } from '#shared/paths'
import { MAX_HIGHLIGHTED, Tokens, useTokens } from './Code'
import { type DiffFile, type DiffLine, diffFiles, linesWithin, NO_FILE } from './diff-files'
import { VisibleText } from './VisibleText'
import './diff.css'

interface DiffProps {
  /** A unified diff, of one file or several. */
  text: string
  /** Gives the title and the language where the diff names no file. */
  fileName?: string
  /** Paths inside it are shown relative to it. */
  folder?: string
  /** Draws only the lines in this many characters. Every file is still named and counted. */
  limit?: number
}

export const Diff = memo(function Diff(props: DiffProps): ReactNode {
  const { text, fileName = '', folder, limit = text.length } = props
  return (
    <div className="diff">
      {diffFiles(text).map((file, index) => {
        const { before, after } = file.names ?? { before: fileName, after: fileName }
        const paths = [...new Set([before, after])].filter((path) => path !== NO_FILE)
        const title = paths.map((path) => (folder ? relativeTo(folder, path) : path)).join(' → ')
        const language = limit <= MAX_HIGHLIGHTED ? (/\w+$/.exec(title)?.[0] ?? null) : null
        return <File key={index} {...{ file, title, language, limit }} />
      })}
    </div>
  )
})

interface FileProps {
  file: DiffFile
  title: string
  language: string | null
  limit: number
}

function File({ file, title, language, limit }: FileProps): ReactNode {
  const lines = file.hunks.flat()
  const count = (kind: DiffLine['kind']): number => lines.filter((l) => l.kind === kind).length
  const hunks = file.hunks.map((hunk) => linesWithin(hunk, limit)).filter((hunk) => hunk.length > 0)
  const highest = lines.reduce((most, line) => Math.max(most, line.before ?? 0, line.after ?? 0), 0)
  return (
    <section className="diff-file">
      <p className="diff-title mono">
        <span className="spacer code">
          <VisibleText text={title} />
        </span>
        {file.names?.before === NO_FILE && <span className="muted">new</span>}
        <span data-count="added">+{count('added')}</span>
        <span data-count="removed">−{count('removed')}</span>
      </p>
      {hunks.length > 0 && (
        <pre style={{ '--digits': String(highest).length } as CSSProperties}>
          {hunks.map((hunk, index) => (
            <Hunk key={index} lines={hunk} language={language} />
          ))}
        </pre>
      )}
    </section>
  )
}

/** Each side is highlighted whole, so that a comment or a string can span lines. */
function Hunk({ lines, language }: { lines: DiffLine[]; language: string | null }): ReactNode {
  const codeOf = (change: DiffLine['kind']): string =>
    lines
      .map(({ kind, text }) => (kind === change || kind === 'context' ? text.slice(1) : ''))
      .join('\n')
  const before = useTokens(codeOf('removed'), language)
  const after = useTokens(codeOf('added'), language)
  return lines.map(({ kind, text, ...numbers }, index) => {
    const tokens = (kind === 'removed' ? before : after)?.[index]
    return (
      <span key={index} className="diff-line" data-line={kind}>
        <span className="diff-numbers" data-before={numbers.before} data-after={numbers.after} />
        <span className="code">
          {kind === 'remark' ? (
            <VisibleText text={text} />
          ) : (
            <>
              <span className="diff-sign">{text.charAt(0)}</span>
              <Tokens tokens={tokens ?? [{ text: text.slice(1), scope: null }]} />
            </>
          )}
        </span>
      </span>
    )
  })
}
