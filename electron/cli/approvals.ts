import type { Command } from 'commander'
import type { Approval, Decision } from '#shared/approval'
import { withEngine } from './connection'
import { dataCommand, type JsonOption, print } from './output'

/** A request as scripts see it. Fields may be added, but never removed or changed. */
function row(approval: Approval): object {
  const {
    id,
    peerName,
    kind,
    tool,
    summary,
    content,
    details,
    note,
    cwd,
    subagent,
    questions,
    askedAt,
  } = approval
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
    askedAt,
  }
}

/** Every line that the agent wrote is set off, so that none can pass for the start of another request. */
function card({ id, peerName, tool, cwd, subagent, content, details }: Approval): string {
  const asker = subagent ? `${peerName}'s subagent ${subagent}` : peerName
  const heading = `${id}  ${asker} asks for ${tool} in ${cwd}`
  return [heading, content, ...details].join('\n').replaceAll('\n', '\n  | ')
}

async function decide(options: JsonOption, id: string, decision: Decision): Promise<void> {
  const approval = await withEngine((engine) => engine.call('approval.decide', { id, decision }))
  const verb = decision.verdict === 'allow' ? 'Allowed' : 'Denied'
  print(
    options,
    { ...row(approval), verdict: decision.verdict },
    `${verb} for ${approval.peerName}: ${approval.summary}`,
  )
}

export function addApprovalCommands(program: Command): void {
  dataCommand(program, 'approvals', 'show the requests that wait for you').action(
    async (options: JsonOption) => {
      const pending = await withEngine((engine) => engine.call('approval.list', {}))
      print(options, pending.map(row), pending.map(card).join('\n\n') || 'Nothing waits for you.')
    },
  )

  dataCommand(program, 'allow <id>', 'allow a request')
    .option('--answer <text...>', 'for a question, one answer for each thing that it asks')
    .action((id: string, options: JsonOption & { answer?: string[] }) =>
      decide(options, id, { verdict: 'allow', answers: options.answer }),
    )

  dataCommand(program, 'deny <id>', 'deny a request')
    .option('--reason <text>', 'what the agent is told')
    .action((id: string, options: JsonOption & { reason?: string }) =>
      decide(options, id, { verdict: 'deny', reason: options.reason }),
    )
}
