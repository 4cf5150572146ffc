import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { PLAIN_ASK } from '#adapters/ask-wording'
import type { Ask } from '#shared/approval'
import type { RuleDraft, RuleMatch } from '#shared/rule'
import { checkDraft } from './drafts'
import { judge } from './judge'
import { type Asker, type Reading, readRequest } from './reading'
import { type Territory, territoryOf } from './territory'

/** A scratch home with one peer's folder in it, for the tests of one file. */
export class TestGround {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'rules-')))
  readonly home = join(this.root, 'home')
  readonly cwd = join(this.home, 'code', 'shop')
  readonly muster = join(this.home, 'fleet')

  constructor() {
    mkdirSync(join(this.cwd, 'src'), { recursive: true })
    afterAll(() => rmSync(this.root, { recursive: true }))
  }

  territory(env: NodeJS.ProcessEnv = {}): Territory {
    const peer = { cwd: this.cwd, writableRoots: [join(this.root, 'cache')] }
    return territoryOf(peer, { root: this.muster, sockets: this.muster }, [env], this.home)
  }

  command(content: string, more: Partial<Ask> = {}): Ask {
    const { cwd } = this
    return { ...PLAIN_ASK, kind: 'command', tool: 'Bash', summary: '', content, cwd, ...more }
  }

  edit(...paths: string[]): Ask {
    const absolute = paths.map((path) => (path.startsWith('/') ? path : `${this.cwd}/${path}`))
    return this.command('', { kind: 'edit', tool: 'Write', paths: absolute })
  }

  tool(tool: string, input: object = {}): Ask {
    return this.command(JSON.stringify(input), { kind: 'tool', tool })
  }

  /** From its wording, such as `allow command npm test`. */
  rule(wording: string): RuleDraft {
    const [, effect, type, pattern = ''] = /^(\w+) (\w+) (.*)$/s.exec(wording) ?? []
    const match = { type: type as RuleMatch['type'], pattern }
    const draft = { effect: effect as RuleDraft['effect'], match }
    return checkDraft({ ...draft, scope: { type: 'fleet' } }, this.home)
  }

  read(ask: Ask | string, asker: Partial<Asker> = {}): Reading {
    const request = typeof ask === 'string' ? this.command(ask) : ask
    return readRequest(request, { runtime: 'claude', leniency: null, ...asker }, this.territory())
  }

  verdict(wordings: string[], ask: Ask | string, asker: Partial<Asker> = {}): string {
    const rules = wordings.map((wording) => this.rule(wording))
    return judge(rules, this.read(ask, asker))?.effect ?? 'owner'
  }
}
