import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { adapters } from '#adapters/registry'
import { Refusal } from '#shared/refusal'
import { Tier } from '#shared/tier'
import type { Environment } from '../environment/inherited'
import { causeOf } from '../files/text'
import { lastWords, runBounded } from '../processes/bounded'

const agents = adapters.flatMap(({ runtime, binary, tiers }) =>
  binary ? { id: runtime.id, binary: binary.name, tiers } : [],
)

function settings(): string {
  return `schema: atdd-workflow/desk/v1

# What can fill a seat. An agent that Muster knows runs as that runtime, and any other as a command.
executables:
${agents.map(({ id, binary }) => `  ${id}: ${binary}`).join('\n')}

# Lets the cheapest model answer small questions, such as which model a seat needs.
advisor: false
`
}

function models(): string {
  const entries = Tier.options.slice(1).flatMap((tier) =>
    agents.flatMap(({ id, tiers }) => {
      const model = tiers?.[tier]?.model
      return model ? `  - {id: ${model}, executable: ${id}, args: [--model, ${model}]}` : []
    }),
  )
  return `schema: atdd-workflow/models/v1\n\n# Strongest first. \`enabled: false\` leaves one out.\nmodels:\n${entries.join('\n')}\n`
}

export const isDesk = (dir: string): boolean =>
  existsSync(join(dir, '.git')) &&
  ['desk.yaml', 'desk.yml'].some((name) => existsSync(join(dir, name)))

/** Makes a Desk of a folder that is empty, or has a Desk's files already. Gives the files that it adds. */
export async function found(dir: string, env: Environment): Promise<string[]> {
  try {
    mkdirSync(dir, { recursive: true })
  } catch (error) {
    throw new Refusal('invalid', `Cannot make a Desk in ${dir}: ${causeOf(error)}.`)
  }
  const present = readdirSync(dir)
  const has = (name: string): boolean =>
    present.some((one) => one.replace(/\.yml$/, '.yaml') === name)
  if (!has('desk.yaml') && present.some((name) => !/^(\.|README)/.test(name)))
    throw new Refusal(
      'conflict',
      `${dir} holds other files. A Desk is a repository of its own, apart from the code.`,
    )
  if (!has('.git')) {
    const ran = await runBounded({
      argv: ['git', 'init', '--quiet', dir],
      cwd: dir,
      env,
      maxBytes: 65_536,
      limitMs: 60_000,
    })
    if (ran.exit !== 0)
      throw new Refusal('failed', `git makes no repository in ${dir}: ${lastWords(ran)}`)
  }
  const starters = {
    'desk.yaml': settings(),
    'models.yaml': models(),
    '.gitattributes': '# A receipt holds the hash of these bytes.\nwork/*/reviews/** -text\n',
  }
  const missing = Object.entries(starters).filter(([name]) => !has(name))
  for (const [name, text] of missing) writeFileSync(join(dir, name), text, { flag: 'wx' })
  return missing.map(([name]) => name)
}
