import type { Approval } from '#shared/approval'

/** A request as scripts see it. Fields may be added, but never removed or changed. */
export function requestRow(approval: Approval): object {
  const { id, peerName, kind, tool, summary, content, details, note, cwd, subagent } = approval
  const { questions, options, paths, risks, handling, askedAt, deadline } = approval
  return {
    id,
    peer: peerName,
    kind,
    tool,
    summary,
    content,
    details,
    note,
    cwd,
    subagent,
    questions,
    options,
    paths,
    risks,
    handling,
    askedAt,
    deadline,
  }
}
