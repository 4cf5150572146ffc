import { EventEmitter } from 'node:events'
import { homedir } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { Refusal } from '#shared/refusal'
import { Rule, type RuleDraft } from '#shared/rule'
import type { Fleet } from '../fleet/fleet'
import { newId } from '../ids'
import type { Database } from '../store/database'
import { checkDraft } from './drafts'

/** Ends the id of a rule that the console keeps. */
const SHARED = '@console'

/** The owner's rules. A change is stored before anyone hears of it. */
export class Rulebook extends EventEmitter<{ changed: [] }> {
  readonly #database: Database
  readonly #fleet: Pick<Fleet, 'get'>
  #rules: Rule[] = []

  constructor(database: Database, fleet: Fleet, notify: (text: string) => void) {
    super()
    this.#database = database
    this.#fleet = fleet
    for (const row of database.prepare('SELECT id, rule FROM rules ORDER BY position').all()) {
      try {
        const rule = Rule.parse(JSON.parse(String(row.rule)))
        checkDraft(rule, homedir())
        this.#rules.push(rule)
      } catch {
        notify(`Rule ${row.id} is damaged. It stays in the database, unused.`)
      }
    }
    fleet.on('removed', (peer) =>
      this.#delete(this.#rules.filter(({ scope }) => 'peer' in scope && scope.peer === peer)),
    )
  }

  /** Oldest first. */
  all(): Rule[] {
    return this.#rules
  }

  /** Adds all or none. For one that exists already, it gives that. */
  add(drafts: RuleDraft[]): Rule[] {
    const fresh: Rule[] = []
    const rules = drafts.map((given) => {
      const draft = this.check(given)
      const twin = twinOf(draft, [...this.#rules, ...fresh])
      const rule = twin ?? { ...draft, id: newId('r'), createdAt: Date.now() }
      if (!twin) fresh.push(rule)
      return rule
    })
    this.#database
      .prepare("INSERT INTO rules (id, rule) SELECT value ->> 'id', value FROM json_each(?)")
      .run(JSON.stringify(fresh))
    this.#adopt([...this.#rules, ...fresh])
    return rules
  }

  update(id: string, given: RuleDraft): Rule {
    const before = this.#get(id)
    const draft = this.check(given)
    const twin = twinOf(draft, this.#rules)
    if (twin && twin !== before)
      throw new Refusal('conflict', 'Another rule says that already. Remove this one instead.')
    const after = { ...before, ...draft }
    this.#database.prepare('UPDATE rules SET rule = ? WHERE id = ?').run(JSON.stringify(after), id)
    this.#adopt(this.#rules.map((rule) => (rule === before ? after : rule)))
    return after
  }

  remove(id: string): void {
    this.#delete([this.#get(id)])
  }

  /** On a host: these take the place of the console's earlier ones. */
  adoptShared(given: Rule[]): void {
    const rules = given.map((rule) => ({ ...rule, id: rule.id + SHARED }))
    const before = this.#rules.filter(({ id }) => id.endsWith(SHARED))
    if (isDeepStrictEqual(before, rules)) return
    // What is taken away goes last, so that a crash in between drops no denial.
    this.#database
      .prepare(
        "INSERT OR REPLACE INTO rules (id, rule) SELECT value ->> 'id', value FROM json_each(?)",
      )
      .run(JSON.stringify(rules))
    for (const { id } of before)
      if (!rules.some((rule) => rule.id === id))
        this.#database.prepare('DELETE FROM rules WHERE id = ?').run(id)
    this.#adopt([...this.#rules.filter((rule) => !before.includes(rule)), ...rules])
  }

  check(draft: RuleDraft): RuleDraft {
    if ('peer' in draft.scope) this.#fleet.get(draft.scope.peer)
    return checkDraft(draft, homedir())
  }

  #get(id: string): Rule {
    const rule = this.#rules.find((candidate) => candidate.id === id)
    if (rule) return rule
    throw new Refusal('not-found', `There is no rule ${id}. List them with: muster rule ls`)
  }

  #delete(doomed: Rule[]): void {
    if (doomed.length === 0) return
    for (const { id } of doomed) this.#database.prepare('DELETE FROM rules WHERE id = ?').run(id)
    this.#adopt(this.#rules.filter((rule) => !doomed.includes(rule)))
  }

  #adopt(rules: Rule[]): void {
    this.#rules = rules
    this.emit('changed')
  }
}

function twinOf({ effect, match, scope }: RuleDraft, rules: Rule[]): Rule | undefined {
  return rules.find((rule) =>
    isDeepStrictEqual([rule.effect, rule.match, rule.scope], [effect, match, scope]),
  )
}
