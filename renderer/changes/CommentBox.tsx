import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../controls/Button'
import { type Comment, changeComments, isSamePlace, placeOf } from './comments'

export function CommentBox({ peer, comment }: { peer: string; comment: Comment }): ReactNode {
  const replace = (by: Comment[]): void =>
    changeComments(peer, (all) => all.flatMap((one) => (isSamePlace(one, comment) ? by : one)))
  return (
    <span className="change-comment">
      <textarea
        // biome-ignore lint/a11y/noAutofocus: An empty one has just been asked for.
        autoFocus={comment.text === ''}
        className="input"
        aria-label={`Your comment on ${placeOf(comment)}`}
        value={comment.text}
        onChange={(event) => replace([{ ...comment, text: event.target.value }])}
      />
      <IconButton icon={X} label="Discard the comment" onClick={() => replace([])} />
    </span>
  )
}
