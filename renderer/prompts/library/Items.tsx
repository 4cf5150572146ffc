import { Bot, Plus, Webhook } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../../controls/Button'
import { useShelf } from '../../presets/queries'
import { openDialog } from '../../state/view'

/** What the library holds beside texts. */
export function Items(): ReactNode {
  const shelf = useShelf()
  if (!shelf) return null
  return (
    <section className="library" aria-label="Hooks and subagents">
      <header>
        <h3 className="section-title spacer">Hooks and subagents</h3>
        <IconButton
          icon={Plus}
          label="New hook or subagent"
          onClick={() => openDialog({ type: 'library-item', item: null })}
        />
      </header>
      {shelf.items.map((item) => (
        <div key={item.name} className="prompt-row library-row">
          <button type="button" onClick={() => openDialog({ type: 'library-item', item })}>
            {item.kind === 'hook' ? <Webhook className="muted" /> : <Bot className="muted" />}
            <span className="truncate spacer">{item.name}</span>
            <span className="prompt-tokens">{item.kind === 'hook' ? item.event : 'subagent'}</span>
          </button>
        </div>
      ))}
      {shelf.broken.map(({ name, problem }) => (
        <p key={name} className="prompt-none">
          <span className="field-problem">{problem}</span>
        </p>
      ))}
      {shelf.items.length === 0 && <p className="prompt-none">Each is off until a peer opts in.</p>}
    </section>
  )
}
