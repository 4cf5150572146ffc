import { History, Import, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { relativeTo, withTilde } from '#shared/paths'
import type { Composition } from '#shared/prompt/compose'
import { placeOf } from '#shared/prompt/files'
import { IconButton } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { inOwnersOrder } from '../peers/order'
import { useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { openDialog } from '../state/view'
import { Scopes } from './Scopes'
import { Stack } from './Stack'
import { chooseSubject, newFile, type Opened, usePrompts } from './store'
import { SCOPE_LABELS } from './wording'

/** The left column: whose prompt it is, and all that it is made of. */
export function Outline(props: { opened: Opened; composition: Composition }): ReactNode {
  const { opened } = props
  return (
    <aside className="prompt-outline" aria-label="Prompt files">
      <header className="view-header">
        <Subject />
        <IconButton icon={Plus} label="New file" onClick={() => newFile()} />
        <IconButton
          icon={Import}
          label="Import from iapeer"
          onClick={() => openDialog({ type: 'import' })}
        />
      </header>
      <div className="prompt-sections">
        <Stack {...props} />
        <Scopes sources={opened.sources} />
        <Native opened={opened} />
        <Deleted opened={opened} />
      </div>
    </aside>
  )
}

function Subject(): ReactNode {
  const peers = inOwnersOrder(useFleet((fleet) => fleet.peers))
  const chosen = useLayout((layout) => layout.promptPeer)
  return (
    <select
      className="input spacer"
      aria-label="Prompt of"
      value={peers.find(({ id }) => id === chosen)?.id ?? ''}
      onChange={(event) => chooseSubject(event.target.value || null)}
    >
      <option value="">Global scope</option>
      {peers.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  )
}

function Native({ opened: { native, sources } }: { opened: Opened }): ReactNode {
  if (native.length === 0) return null
  const cwd = sources.identity?.['peer-cwd'] ?? ''
  return (
    <section aria-label="Loaded by the runtime">
      <h3 className="section-title">The runtime also loads</h3>
      <ul>
        {native.map(({ path, bytes }) => (
          <li key={path} className="prompt-row prompt-native" title={path}>
            <span className="truncate spacer">
              <bdi>
                <VisibleText text={withTilde(relativeTo(cwd, path), sources.userHome)} />
              </bdi>
            </span>
            <span className="prompt-tokens">{Math.ceil(bytes / 4).toLocaleString('en')}</span>
          </li>
        ))}
      </ul>
    </section>
  )
}

function Deleted({ opened: { deleted, sources } }: { opened: Opened }): ReactNode {
  const drafts = usePrompts((prompts) => prompts.drafts)
  const gone = deleted.filter((path) => !drafts.has(path))
  if (gone.length === 0) return null
  return (
    <details className="prompt-deleted">
      <summary className="section-title">Deleted files ({gone.length})</summary>
      {gone.map((path) => {
        const place = placeOf(path, sources.roots)
        return (
          place && (
            <div key={path} className="prompt-row">
              <History className="muted" />
              <button type="button" onClick={() => openDialog({ type: 'prompt-history', path })}>
                <span className="truncate spacer">
                  <VisibleText text={place.name} />
                </span>
                <span className="prompt-scope">{SCOPE_LABELS[place.scope]}</span>
              </button>
            </div>
          )
        )
      })}
    </details>
  )
}
