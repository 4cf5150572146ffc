import { Command } from 'cmdk'
import { Search } from 'lucide-react'
import { Dialog, VisuallyHidden } from 'radix-ui'
import { type ReactNode, useEffect, useState } from 'react'
import { anyOf, type Hit, MAX_SEARCH_CHARS, searchTerms, speakerOf } from '#shared/history'
import { messageOf } from '#shared/refusal'
import { countOf } from '#shared/wording'
import { runFromPalette } from '../app/commands'
import { engine } from '../bridge'
import { Modal } from '../controls/Dialog'
import { whenOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'
import { inOwnersOrder } from '../peers/order'
import { peerIn, runtimeIn, useFleet } from '../state/fleet'
import { closeDialog } from '../state/view'
import { showHit, useReading } from './store'
import '../palette/palette.css'
import './search.css'

/** One search serves a run of keystrokes. */
const PAUSE_MS = 120
const MOST_HITS = 100

type Answer = { terms: string[]; hits: Hit[]; more: boolean; error: string | null }

/** The answer to the search before stays until the next one comes. */
function useAnswer(text: string, peer: string | undefined): Answer | null {
  const [answer, setAnswer] = useState<Answer | null>(null)
  useEffect(() => {
    const terms = searchTerms(text)
    if (terms.length === 0 || text.length > MAX_SEARCH_CHARS) return setAnswer(null)
    let wanted = true
    const timer = setTimeout(async () => {
      const found = await engine.call('history.search', { text, peer, limit: MOST_HITS }).then(
        (result) => ({ ...result, error: null }),
        (error: unknown) => ({ hits: [], more: false, error: messageOf(error) }),
      )
      if (wanted) setAnswer({ ...found, terms })
    }, PAUSE_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [text, peer])
  return answer
}

const idOf = ({ peer, session, position }: Hit): string => `${peer} ${session} ${position}`

export function SearchDialog(props: { text: string }): ReactNode {
  const [text, setText] = useState(props.text)
  const [peer, setPeer] = useState<string>()
  const [selected, setSelected] = useState('')
  const answer = useAnswer(text, peer)
  const fleet = useFleet()
  const agents = inOwnersOrder(fleet.peers).filter((one) => runtimeIn(fleet, one)?.kind === 'agent')
  const ids = answer?.hits.map(idOf) ?? []
  const open = (hit: Hit, terms: string[]): void => {
    useReading.setState({ lastSearch: text })
    runFromPalette(() => showHit(hit, terms))
  }

  return (
    <Modal className="palette history-search" onClose={closeDialog} closeOnOutsideClick>
      <VisuallyHidden.Root asChild>
        <Dialog.Title>Search conversations</Dialog.Title>
      </VisuallyHidden.Root>
      <Command
        label="Words to find"
        value={ids.includes(selected) ? selected : (ids[0] ?? '')}
        onValueChange={setSelected}
        shouldFilter={false}
        vimBindings={false}
      >
        <div className="palette-input">
          <Search />
          <Command.Input
            data-autofocus
            placeholder="Search every conversation"
            value={text}
            onValueChange={setText}
          />
          <select
            className="input"
            aria-label="Peer"
            value={peer ?? ''}
            onChange={({ target }) => setPeer(target.value || undefined)}
            // The list below would take the arrows and Enter.
            onKeyDown={(event) => /^(Arrow|Enter)/.test(event.key) && event.stopPropagation()}
          >
            <option value="">Any peer</option>
            {agents.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </div>
        <Command.List hidden={ids.length === 0}>
          {answer?.hits.map((hit) => (
            <Command.Item
              key={idOf(hit)}
              value={idOf(hit)}
              onSelect={() => open(hit, answer.terms)}
            >
              <HitLines hit={hit} name={peerIn(fleet, hit.peer)?.name ?? ''} terms={answer.terms} />
            </Command.Item>
          ))}
        </Command.List>
      </Command>
      <footer role="status">{summaryOf(text, answer)}</footer>
    </Modal>
  )
}

function summaryOf(text: string, answer: Answer | null): string {
  if (text.length > MAX_SEARCH_CHARS)
    return `A search takes at most ${MAX_SEARCH_CHARS} characters.`
  if (!answer)
    return 'Finds words, parts of names and paths, and "exact phrases", in every session.'
  if (answer.error) return answer.error
  if (answer.hits.length === 0) return 'Nothing matches. One entry must hold every word.'
  if (answer.more) return `The newest ${MOST_HITS} results. Add a word to find older ones.`
  return `${countOf(answer.hits.length, 'result')}, newest first`
}

function HitLines({ hit, name, terms }: { hit: Hit; name: string; terms: string[] }): ReactNode {
  const isTool = hit.kind === 'call' || hit.kind === 'result'
  return (
    <>
      <p>
        <strong>{name}</strong>
        <span className="muted truncate spacer">
          <VisibleText text={hit.kind === 'reply' ? 'Reply' : speakerOf(hit, name)} />
        </span>
        <time className="muted">{whenOf(hit.at, Date.now())}</time>
      </p>
      <div className={isTool ? 'mono truncate' : 'truncate'}>
        {hit.excerpt.split(anyOf(terms)).map((part, index) => (
          <span key={index} className={index % 2 === 1 ? 'search-term' : undefined}>
            <VisibleText text={part} />
          </span>
        ))}
      </div>
    </>
  )
}
