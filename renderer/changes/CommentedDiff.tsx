import { type KeyboardEvent, type ReactNode, useMemo } from 'react'
import type { Annotations } from '../controls/Diff'
import { diffFiles } from '../controls/diff-files'
import { VisibleText } from '../controls/VisibleText'
import { ChangeView } from './ChangeView'
import { CommentBox } from './CommentBox'
import { changeComments, commentOn, isSamePlace, placeOf, useComments } from './comments'
import { changedFiles } from './git-diff'

/** The arrows step through the lines, which are too many for Tab. */
function stepLines(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step || event.target instanceof HTMLTextAreaElement) return
  const picks = [...event.currentTarget.querySelectorAll<HTMLElement>('.diff-pick')]
  const next = picks[picks.indexOf(event.target as HTMLElement) + step]
  if (next) event.preventDefault()
  next?.focus()
}

export function CommentedDiff({ peer, diff }: { peer: string; diff: string }): ReactNode {
  const annotations = useMemo<Annotations>(
    () => ({
      pick(path, line) {
        const added = commentOn(path, line)
        changeComments(peer, (all) =>
          all.some((one) => isSamePlace(one, added)) ? all : [...all, added],
        )
      },
      Below: function Below({ path, line }) {
        const place = commentOn(path, line)
        const comment = useComments((all) => all[peer]?.find((one) => isSamePlace(one, place)))
        return comment && <CommentBox peer={peer} comment={comment} />
      },
    }),
    [peer],
  )
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard enters the lines from here.
    <section className="changes-diff" aria-label="Diff" tabIndex={0} onKeyDown={stepLines}>
      <Displaced peer={peer} diff={diff} />
      <ChangeView diff={diff} annotations={annotations} />
    </section>
  )
}

/** A comment whose line has moved or gone since would otherwise be sent unseen. */
function Displaced({ peer, diff }: { peer: string; diff: string }): ReactNode {
  const comments = useComments((all) => all[peer]) ?? []
  const files = useMemo(() => changedFiles(diff), [diff])
  const displaced = comments.filter((comment) => {
    const text = files.find(({ name }) => name === comment.path)?.text ?? ''
    const lines = diffFiles(text).flatMap(({ hunks }) => hunks.flat())
    return !lines.some((line) => isSamePlace(commentOn(comment.path, line), comment))
  })
  return displaced.map((comment) => (
    <div key={`${placeOf(comment)} ${comment.quote}`} className="changes-displaced">
      <p className="field-hint">
        <VisibleText
          text={`${placeOf(comment)} has changed since. It was: ${comment.quote.slice(1).trim()}`}
        />
      </p>
      <CommentBox peer={peer} comment={comment} />
    </div>
  ))
}
