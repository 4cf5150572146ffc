import type { ReactNode } from 'react'
import { OWNER } from '#shared/peer'
import { Button } from '../controls/Button'
import { whenOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'
import { useQuery } from '../state/query'
import { writePost } from './forms'
import { PageFrame, Words } from './parts'

interface PostsProps {
  id: string
  project: string
}

export function ThreadView(props: PostsProps): ReactNode {
  return (
    <PageFrame label="Thread" title="Thread" error={undefined}>
      <Posts {...props} />
    </PageFrame>
  )
}

export function Posts({ id, project }: PostsProps): ReactNode {
  const { value, error } = useQuery(id, (client) => client.call('desk.thread', { thread: id }), {
    on: ['desk.changed', 'message.changed'],
  })
  const posts = value?.posts ?? []
  const owed = posts.findLast(({ receipts }) =>
    receipts.some(({ to, resultDue }) => to === OWNER && resultDue),
  )
  return (
    <article className="desk-thread">
      <h4>
        <VisibleText text={posts[0]?.subject ?? error ?? ''} />
      </h4>
      {posts.map(({ id: post, from, at, body, receipts }) => (
        <div key={post}>
          <p className="field-hint">
            <strong>{from}</strong> · {whenOf(at, Date.now())}
            {receipts.map(
              ({ to, status, resultDue }) =>
                ` · ${to}: ${status}${resultDue ? ', result due' : ''}`,
            )}
          </p>
          <Words text={body} />
        </div>
      ))}
      <Button onClick={() => writePost(project, { thread: id, answers: owed?.id })}>Reply…</Button>
    </article>
  )
}
