import {
  GitCommitHorizontal,
  GitMerge,
  GitPullRequest,
  type LucideIcon,
  RefreshCw,
  Send,
  TriangleAlert,
  Upload,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Peer } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import { countOf, listOf } from '#shared/wording'
import type { Changes } from '#shared/worktree'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { WebLink } from '../controls/WebLink'
import { reviewAction } from '../review/actions'
import { useLatestAnswer } from '../state/query'
import { openDialog } from '../state/view'
import { CommentedDiff } from './CommentedDiff'
import { bodyOf, changeComments, useComments } from './comments'
import './changes.css'

/** Runs one order, and shows the words that it ends with, or its refusal. */
type Act = (work: () => Promise<ReactNode>) => void

/** Looks again whenever the peer's activity changes, and after each order. */
export function ChangesTab({ peer }: { peer: Peer }): ReactNode {
  const [looks, setLooks] = useState(0)
  const [outcome, setOutcome] = useState<{ words: ReactNode; failed?: boolean } | 'busy'>()
  const { value, error, fresh } = useLatestAnswer(
    `${peer.cwd} ${peer.since} ${peer.stale} ${peer.repository?.branch} ${looks}`,
    (client) => client.call('changes.get', { peer: peer.id }),
  )
  const lookAgain = (): void => setLooks((count) => count + 1)
  const act: Act = (work) => {
    if (outcome === 'busy') return
    setOutcome('busy')
    work()
      .then(
        (words) => setOutcome({ words }),
        (failure) => setOutcome({ words: messageOf(failure), failed: true }),
      )
      .finally(lookAgain)
  }
  return (
    <div className="changes" aria-busy={!fresh}>
      <header className="changes-bar">
        <p className="truncate spacer">
          {value ? <VisibleText text={summaryOf(value)} /> : !error && 'Reading the changes…'}
        </p>
        <IconButton icon={RefreshCw} label="Look again" onClick={lookAgain} />
        <Button icon={reviewAction.icon} onClick={() => reviewAction.run([peer])}>
          {reviewAction.label}
        </Button>
        {value && <Onward peer={peer} act={act} changes={value} />}
      </header>
      {value && value.uncommitted.length > 0 && (
        <CommitForm peer={peer} act={act} changes={value} />
      )}
      {error && (
        <p className="changes-note field-problem" role="alert">
          {error}
        </p>
      )}
      {outcome === 'busy' && (
        <p className="changes-note muted" role="status">
          Working…
        </p>
      )}
      {typeof outcome === 'object' && (
        <p
          className={outcome.failed ? 'changes-note field-problem' : 'changes-note'}
          role={outcome.failed ? 'alert' : 'status'}
        >
          {outcome.words}
        </p>
      )}
      {peer.overlaps?.map(({ peer: other, files }) => (
        <p key={other} className="changes-note" role="note">
          <TriangleAlert />
          <span>
            <VisibleText text={`${other} has also changed ${listOf(files)}.`} />
          </span>
        </p>
      ))}
      {value?.diff === '' && (
        <p className="changes-note muted">Nothing has changed since {value.base}.</p>
      )}
      <CommentedDiff peer={peer.id} diff={value?.diff ?? ''} />
      <CommentsBar peer={peer} act={act} />
    </div>
  )
}

function summaryOf({ branch, base, ahead, uncommitted }: Changes): string {
  const counts = [
    ahead > 0 && countOf(ahead, 'commit'),
    uncommitted.length > 0 && `${countOf(uncommitted.length, 'file')} not committed`,
  ]
  return [`${branch ?? 'No branch'} against ${base}`, ...counts].filter(Boolean).join(' · ')
}

interface OrderProps {
  peer: Peer
  changes: Changes
  act: Act
}

function CommitForm({ peer, changes: { revision }, act }: OrderProps): ReactNode {
  const [message, setMessage] = useState('')
  const commit = async (): Promise<string> => {
    const done = await engine.call('changes.commit', { peer: peer.id, revision, message })
    setMessage('')
    return `Committed as ${done.commit.slice(0, 7)}.`
  }
  return (
    <form
      className="changes-bar"
      onSubmit={(event) => {
        event.preventDefault()
        act(commit)
      }}
    >
      <input
        className="input"
        aria-label="Commit message"
        placeholder="Commit message"
        value={message}
        onChange={(event) => setMessage(event.target.value)}
      />
      <Button type="submit" icon={GitCommitHorizontal} disabled={!message.trim()}>
        Commit all
      </Button>
    </form>
  )
}

interface OnwardStep {
  verb: string
  icon: LucideIcon
  title: string
  consequence: string
  ready: boolean
  work(): Promise<ReactNode>
}

function onwardSteps(peer: Peer, changes: Changes): OnwardStep[] {
  const { revision, branch, target, remote, hasGh, ahead } = changes
  if (!branch) return []
  const seen = { peer: peer.id, revision }
  const commits = countOf(ahead, 'commit')
  const steps: OnwardStep[] = []
  if (remote) {
    steps.push({
      verb: 'Push',
      icon: Upload,
      title: `Push ${branch} to ${remote}?`,
      consequence: 'It is never forced.',
      ready: true,
      work: async () => `Pushed to ${(await engine.call('changes.push', seen)).remote}.`,
    })
  }
  if (remote && target && hasGh) {
    steps.push({
      verb: 'Pull request',
      icon: GitPullRequest,
      title: `Open a pull request for ${branch}?`,
      consequence: `It is pushed to ${remote}, and gh proposes its ${commits} for ${target}.`,
      ready: ahead > 0,
      work: async () => (
        <WebLink url={(await engine.call('changes.pullRequest', seen)).url} label="Opened" />
      ),
    })
  }
  if (target) {
    steps.push({
      verb: 'Merge',
      icon: GitMerge,
      title: `Merge ${branch} into ${target}?`,
      consequence: `${target} gets its ${commits}. If they conflict, both stay as they are.`,
      ready: ahead > 0,
      work: async () =>
        `Merged into ${(await engine.call('changes.merge', { ...seen, into: target })).into}.`,
    })
  }
  return steps
}

/** Each of these reaches beyond the peer's branch, so each asks first. */
function Onward({ peer, changes, act }: OrderProps): ReactNode {
  const uncommitted = changes.uncommitted.length > 0
  const confirm = ({ title, consequence, verb, work }: OnwardStep): void =>
    openDialog({
      type: 'confirm',
      title,
      consequence,
      verb,
      tone: 'primary',
      proceed: () => act(work),
    })
  return onwardSteps(peer, changes).map((step) => (
    <Button
      key={step.verb}
      icon={step.icon}
      disabled={!step.ready || uncommitted}
      title={uncommitted ? 'Commit first' : undefined}
      onClick={() => confirm(step)}
    >
      {step.verb}…
    </Button>
  ))
}

function CommentsBar({ peer, act }: Omit<OrderProps, 'changes'>): ReactNode {
  const written = useComments((all) => all[peer.id])?.filter(({ text }) => text.trim()) ?? []
  const send = async (): Promise<string> => {
    await engine.call('mail.send', { to: [peer.id], topic: 'comments', body: bodyOf(written) })
    changeComments(peer.id, (all) => all.filter((one) => one.text.trim() && !written.includes(one)))
    return `Sent ${countOf(written.length, 'comment')} to ${peer.name}.`
  }
  return (
    <footer className="changes-bar">
      <p className="field-hint spacer">
        Click a line’s number to comment on it. All go as one message.
      </p>
      <Button tone="primary" icon={Send} disabled={written.length === 0} onClick={() => act(send)}>
        Send {written.length > 0 ? countOf(written.length, 'comment') : 'comments'}
      </Button>
    </footer>
  )
}
