import type { Command } from 'commander'
import { type Approval, type Decision, RISK_LABELS } from '#shared/approval'
import { withEngine } from './connection'
import { dataCommand, type JsonOption, print } from './output'
import { requestRow } from './requests'

const VERBS = { allow: 'Allowed', deny: 'Denied', choose: 'Answered' }

function countdown({ deadline }: Approval): string {
  if (!deadline) return ''
  const seconds = Math.max(0, Math.round((deadline.at - Date.now()) / 1000))
  return ` (${deadline.ending === 'expired' ? 'expires' : 'denied'} in ${seconds} s)`
}

/** Every line that the agent wrote is set off, so that none can pass for the start of another request. */
function card(approval: Approval): string {
  const { id, peerName, kind, tool, cwd, subagent, content, details, risks, options } = approval
  const asker = subagent ? `${peerName}'s subagent ${subagent}` : peerName
  const wish = kind === 'dialog' ? 'shows a dialog' : `asks for ${tool} in ${cwd}`
  const flags = risks.map((risk) => ` [${RISK_LABELS[risk]}]`).join('')
  const choices = options.map((option) => `option: ${option}`)
  return [`${id}  ${asker} ${wish}${flags}${countdown(approval)}`, content, ...details, ...choices]
    .join('\n')
    .replaceAll('\n', '\n  | ')
}

async function decide(options: JsonOption, id: string, decision: Decision): Promise<void> {
  const approval = await withEngine((engine) =>
    engine.call('approval.decide', { id, decision, surface: 'cli' }),
  )
  print(
    options,
    { ...requestRow(approval), verdict: decision.verdict },
    `${VERBS[decision.verdict]} for ${approval.peerName}: ${approval.summary}`,
  )
}

export function addApprovalCommands(program: Command): void {
  dataCommand(program, 'approvals', 'show the requests that wait for you').action(
    async (options: JsonOption) => {
      const pending = await withEngine((engine) => engine.call('approval.list', {}))
      const text = pending.map(card).join('\n\n') || 'Nothing waits for you.'
      print(options, pending.map(requestRow), text)
    },
  )

  dataCommand(program, 'allow <id>', 'allow a request')
    .option('--answer <text...>', 'for a question, one answer for each thing that it asks')
    .action((id: string, options: JsonOption & { answer?: string[] }) =>
      decide(options, id, { verdict: 'allow', answers: options.answer }),
    )

  dataCommand(program, 'deny <id>', 'deny a request, or cancel a dialog')
    .option('--reason <text>', 'what the agent is told')
    .action((id: string, options: JsonOption & { reason?: string }) =>
      decide(options, id, { verdict: 'deny', reason: options.reason }),
    )

  dataCommand(
    program,
    'choose <id> <option>',
    "pick one of a dialog's options, by its label",
  ).action((id: string, option: string, options: JsonOption) =>
    decide(options, id, { verdict: 'choose', option }),
  )
}
