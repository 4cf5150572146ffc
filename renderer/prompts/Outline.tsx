import { GitCompareArrows, Import, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { relativeTo, withTilde } from '#shared/paths'
import type { Composition } from '#shared/prompt/compose'
import { IconButton } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { inOwnersOrder } from '../peers/order'
import { usePrompted } from '../state/fleet'
import { useLayout } from '../state/layout'
import { openDialog } from '../state/view'
import { Deleted } from './Deleted'
import { Items } from './library/Items'
import { Library } from './library/Library'
import { Scopes } from './Scopes'
import { Stack } from './Stack'
import { Stranded } from './Stranded'
import { chooseSubject, newFile, type Opened } from './store'

/** The left column: whose prompt it is, and all that it is made of. */
export function Outline(props: { opened: Opened; composition: Composition }): ReactNode {
  const { opened } = props
  return (
    <aside className="prompt-outline" aria-label="Prompt files">
      <header className="view-header">
        <Subject />
        <IconButton
          icon={GitCompareArrows}
          label="Compare prompts"
          onClick={() => openDialog({ type: 'compare', peers: opened.peer ? [opened.peer] : [] })}
        />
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
        <Stranded paths={opened.stranded} />
        <Deleted title="Deleted files" paths={opened.deleted} roots={opened.sources.roots} />
        <Library />
        <Items />
      </div>
    </aside>
  )
}

function Subject(): ReactNode {
  const peers = inOwnersOrder(usePrompted())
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
