import { z } from 'zod'
import { Refusal } from '#shared/refusal'
import { attempt } from '../attempt'
import type { HeadlessReviewer } from '../contract'
import { flags, modelFlags, quoted } from './overrides'

const Servers = z.array(z.object({ name: z.string() }))

export const reviewer: HeadlessReviewer = {
  family: 'openai',
  models: /gpt|openai|codex/i,

  async command(binding, run) {
    const listed = await run('mcp', 'list', '--json')
    const servers = attempt(() => Servers.parse(JSON.parse(listed)))
    if (!servers) throw new Refusal('failed', 'Codex cannot read its configuration')
    // They run outside the sandbox, and no one setting turns them all off.
    const off = servers.map(({ name }) => `${quoted(name)}={enabled=false}`)
    return {
      argv: [
        ...['exec', '--ephemeral', '--skip-git-repo-check', '--color', 'never'],
        ...['--sandbox', 'read-only', '--ignore-rules'],
        ...modelFlags(binding),
        ...flags(
          'approval_policy="never"',
          'agents.enabled=false',
          'notify=[]',
          ...['hooks', 'apps', 'plugins'].map((feature) => `features.${feature}=false`),
          off.length > 0 && `mcp_servers={${off.join(',')}}`,
        ),
        '-',
      ],
      env: {},
    }
  },

  read({ stdout, stderr }) {
    // The packet is echoed after this block, and could hold such lines too.
    const [, header = ''] = stderr.split(/^-{8}$/m, 2)
    const stated = (field: string): string | undefined =>
      new RegExp(`^${field}: (.+)$`, 'm').exec(header)?.[1]
    const effort = stated('reasoning effort')
    return {
      findings: stdout,
      model: stated('model'),
      effort: effort === 'none' ? null : effort,
      failure: stderr.match(/^ERROR: .*/gm)?.at(-1),
    }
  },
}
