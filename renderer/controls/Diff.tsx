import { type CSSProperties, Fragment, memo, type ReactNode } from 'react'
import { relativeTo } from '#shared/paths'
import { MAX_HIGHLIGHTED, Tokens, useTokens } from './Code'
import { type DiffFile, type DiffLine, diffFiles, linesWithin, NO_FILE } from './diff-files'
import { VisibleText } from './VisibleText'
import './diff.css'

/** Lets the owner pick a line, and shows something under it. */
export interface Annotations {
  pick(path: string, line: DiffLine): void
  Below(props: { path: string; line: DiffLine }): ReactNode
}

interface DiffProps {
  /** A unified diff, of one file or several. */
  text: string
  /** Gives the title and the language where the diff names no file. */
  fileName?: string
  /** Paths inside it are shown relative to it. */
  folder?: string
  /** Draws only the lines in this many characters. Every file is still named and counted. */
  limit?: number
  /** They know the file by `fileName`. */
  annotations?: Annotations | undefined
}

export const Diff = memo(function Diff(props: DiffProps): ReactNode {
  const { text, fileName = '', folder, limit = text.length, annotations } = props
  return (
    <div className="diff">
      {diffFiles(text).map((file, index) => {
        const { before, after } = file.names ?? { before: fileName, after: fileName }
        const paths = [...new Set([before, after])].filter((path) => path !== NO_FILE)
        const title = paths.map((path) => (folder ? relativeTo(folder, path) : path)).join(' → ')
        const language = limit <= MAX_HIGHLIGHTED ? (/\w+$/.exec(title)?.[0] ?? null) : null
        return (
          <File
            key={index}
            file={file}
            title={title}
            language={language}
            limit={limit}
            annotations={annotations}
            path={fileName}
          />
        )
      })}
    </div>
  )
})

interface LinesProps extends Pick<DiffProps, 'annotations'> {
  path: string
  language: string | null
}

interface FileProps extends LinesProps {
  file: DiffFile
  title: string
  limit: number
}

function File({ file, title, limit, ...rest }: FileProps): ReactNode {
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
            <Hunk key={index} lines={hunk} {...rest} />
          ))}
        </pre>
      )}
    </section>
  )
}

/** Each side is highlighted whole, so that a comment or a string can span lines. */
function Hunk({
  lines,
  language,
  path,
  annotations,
}: LinesProps & { lines: DiffLine[] }): ReactNode {
  const codeOf = (change: DiffLine['kind']): string =>
    lines
      .map(({ kind, text }) => (kind === change || kind === 'context' ? text.slice(1) : ''))
      .join('\n')
  const before = useTokens(codeOf('removed'), language)
  const after = useTokens(codeOf('added'), language)
  return lines.map((line, index) => {
    const { kind, text } = line
    const numbers = { 'data-before': line.before, 'data-after': line.after }
    const notes = kind === 'remark' ? undefined : annotations
    const tokens = (kind === 'removed' ? before : after)?.[index]
    return (
      <Fragment key={index}>
        <span className="diff-line" data-line={kind}>
          {notes ? (
            <button
              type="button"
              className="diff-numbers diff-pick"
              tabIndex={-1}
              aria-label={`Comment on ${kind} line ${line.after ?? line.before} of ${path}`}
              onClick={() => notes.pick(path, line)}
              {...numbers}
            />
          ) : (
            <span className="diff-numbers" {...numbers} />
          )}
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
        {notes && <notes.Below path={path} line={line} />}
      </Fragment>
    )
  })
}
