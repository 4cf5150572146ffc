const VERBS = 'review fix rebase split document revert profile test rename migrate'.split(' ')
const THINGS = [
  'the login form',
  'the retry loop',
  'the invoice export',
  'the cache keys',
  'the schema',
  'the café menu',
  'the release notes',
  'the rate limiter',
  'the search index',
  '検索画面',
]
const REASONS = [
  'It fails on an empty cart, and only in CI.',
  'Two requests can now hold the same lock.',
  'The old name is still in three call sites.',
  'Nothing covers the case where the token has expired.',
  'It took 40 s on the staging data, which is too slow.',
  'I have pushed a first try, and all the checks pass ✅',
]
const FOLDERS = 'api billing cart db search ui worker'.split(' ')

/** What agents might write, the same for the same seed. */
export class Prose {
  #state: number

  constructor(seed: number) {
    this.#state = seed
  }

  /** From 0 up to but not including `limit`, by Park and Miller's generator. */
  below(limit: number): number {
    this.#state = (this.#state * 48_271) % 2_147_483_647
    return Math.floor((this.#state / 2_147_483_647) * limit)
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0
  }

  pick<T>(choices: readonly T[]): T {
    const choice = choices[this.below(choices.length)]
    if (choice === undefined) throw new Error('There is nothing to pick from.')
    return choice
  }

  task(): string {
    return `${this.pick(VERBS)} ${this.pick(THINGS)}`
  }

  path(): string {
    return `src/${this.pick(FOLDERS)}/${this.pick(VERBS)}-${this.below(400)}.ts`
  }

  reason(): string {
    return this.pick(REASONS)
  }

  diff(lines: number): string {
    const line = (): string =>
      `${this.pick(['+', '-', ' '])}  const ${this.pick(FOLDERS)} = ${this.pick(VERBS)}(${this.below(99)})`
    return [`@@ -1,${lines} +1,${lines} @@`, ...Array.from({ length: lines }, line)].join('\n')
  }

  /** Most are a few sentences. One in ten holds a diff, and one in a hundred is a long report. */
  letter(): string {
    const sentence = (): string => `Please ${this.task()} in \`${this.path()}\`. ${this.reason()}`
    const count = this.oneIn(100) ? 60 : 1 + this.below(5)
    const text = Array.from({ length: count }, sentence).join('\n')
    return this.oneIn(10) ? `${text}\n\n\`\`\`diff\n${this.diff(20)}\n\`\`\`` : text
  }
}
