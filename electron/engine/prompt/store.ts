import { Draft, Version } from '#shared/prompt/change'
import { Refusal } from '#shared/refusal'
import type { Database } from '../store/database'

/** What the files themselves do not hold: their earlier versions, and edits not yet applied. */
export class PromptStore {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** Unless the path's newest version has this text already. */
  keep(path: string, text: string, origin: Version['origin']): void {
    const newest = this.#database
      .prepare('SELECT text, origin FROM prompt_versions WHERE path = ? ORDER BY id DESC LIMIT 1')
      .get(path)
    if (newest?.text === text && (origin !== 'applied' || newest.origin === origin)) return
    this.#database
      .prepare('INSERT INTO prompt_versions (path, origin, at, text) VALUES (?, ?, ?, ?)')
      .run(path, origin, Date.now(), text)
  }

  versions(path: string): Version[] {
    const sql = 'SELECT id, origin, at FROM prompt_versions WHERE path = ? ORDER BY id DESC'
    return Version.array().parse(this.#database.prepare(sql).all(path))
  }

  textOf(id: number): string {
    const row = this.#database.prepare('SELECT text FROM prompt_versions WHERE id = ?').get(id)
    if (!row) throw new Refusal('not-found', `There is no version ${id}.`)
    return String(row.text)
  }

  pathsWithVersions(): string[] {
    const rows = this.#database.prepare('SELECT DISTINCT path FROM prompt_versions').all()
    return rows.map(({ path }) => String(path))
  }

  drafts(): Draft[] {
    return Draft.array().parse(this.#database.prepare('SELECT * FROM prompt_drafts').all())
  }

  draft(path: string): Draft | null {
    const row = this.#database.prepare('SELECT * FROM prompt_drafts WHERE path = ?').get(path)
    return row ? Draft.parse(row) : null
  }

  saveDraft({ path, base, text }: Draft): void {
    this.#database
      .prepare('INSERT OR REPLACE INTO prompt_drafts (path, base, text) VALUES (?, ?, ?)')
      .run(path, base, text)
  }

  /** The draft's text becomes a version, unless it is `savedText`. */
  endDraft(path: string, savedText: string): void {
    const draft = this.draft(path)
    if (draft && draft.text !== savedText) this.keep(path, draft.text, 'discarded')
    this.#database.prepare('DELETE FROM prompt_drafts WHERE path = ?').run(path)
  }

  move(from: string, to: string): void {
    this.endDraft(to, '')
    for (const table of ['prompt_versions', 'prompt_drafts'])
      this.#database.prepare(`UPDATE ${table} SET path = ? WHERE path = ?`).run(to, from)
  }
}
