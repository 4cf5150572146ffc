import { type ReactNode, useState } from 'react'
import { Ending } from '#shared/audit'
import { countOf } from '#shared/wording'
import { AUDIT_SEARCH_ID } from '../app/commands'
import { ENDINGS } from '../approvals/EndingMark'
import { Button } from '../controls/Button'
import { SearchField } from '../controls/SearchField'
import { PeerSelect } from '../peers/PeerSelect'
import { AUDIT_TABLE_ID, AuditTable } from './AuditTable'
import { RequestDetail } from './RequestDetail'
import { type Search, useTrail } from './use-trail'
import './audit.css'

export function Audit(): ReactNode {
  const [search, setSearch] = useState<Search>({})
  const [openId, setOpenId] = useState<string | null>(null)
  const { trail, error, loadMore } = useTrail(search)
  const open = trail?.approvals.find(({ id }) => id === openId)
  const close = (): void => {
    setOpenId(null)
    document.getElementById(AUDIT_TABLE_ID)?.focus()
  }
  return (
    <section className="audit" aria-label="Audit" aria-busy={trail?.search !== search}>
      <SearchBar search={search} onChange={setSearch} />
      {error && (
        <p className="dialog-error" role="alert">
          {error}
        </p>
      )}
      {trail?.approvals.length === 0 && (
        <Nothing search={trail.search} onClear={() => setSearch({})} />
      )}
      {trail && trail.approvals.length > 0 && (
        <AuditTable
          // Another search starts at the top.
          key={JSON.stringify(trail.search)}
          approvals={trail.approvals}
          more={trail.more}
          openId={open?.id ?? null}
          onOpen={setOpenId}
          onNearEnd={loadMore}
        />
      )}
      {open && <RequestDetail key={open.id} approval={open} onClose={close} />}
      <footer className="view-footer">
        <span className="spacer" role="status">
          {trail && `${trail.more ? 'Latest ' : ''}${countOf(trail.approvals.length, 'request')}`}
        </span>
        <span>
          Export with <code className="mono">muster audit --json</code>
        </span>
      </footer>
    </section>
  )
}

interface SearchBarProps {
  search: Search
  onChange(search: Search): void
}

function SearchBar({ search, onChange }: SearchBarProps): ReactNode {
  const change = (changes: Search): void => onChange({ ...search, ...changes })
  return (
    <header className="view-header">
      <h2>Audit</h2>
      <SearchField
        id={AUDIT_SEARCH_ID}
        label="Search the audit"
        placeholder="Search commands, files, reasons, rules…"
        listId={AUDIT_TABLE_ID}
        value={search.text ?? ''}
        onChange={(text) => change({ text })}
      />
      <PeerSelect value={search.peer} onChange={(peer) => change({ peer })} />
      <select
        className="input"
        aria-label="Outcome"
        value={search.ending ?? ''}
        onChange={(event) => change({ ending: Ending.safeParse(event.target.value).data })}
      >
        <option value="">Any outcome</option>
        {Ending.options.map((ending) => (
          <option key={ending} value={ending}>
            {ENDINGS[ending].word}
          </option>
        ))}
      </select>
    </header>
  )
}

function Nothing({ search, onClear }: { search: Search; onClear(): void }): ReactNode {
  const narrowed = Object.values(search).some(Boolean)
  return (
    <div className="view-empty">
      <p>{narrowed ? 'No request matches' : 'No agent has asked for anything yet'}</p>
      <p className="field-hint">
        {narrowed
          ? 'Every word must occur in the request, its peer, its answer or its decider.'
          : 'Every request is kept here, with who decided it and how long it waited.'}
      </p>
      {narrowed && <Button onClick={onClear}>Show all requests</Button>}
    </div>
  )
}
