import { type ReactNode, useDeferredValue, useMemo } from 'react'
import { composePrompt } from '#shared/prompt/compose'
import { Main } from '../app/Main'
import { withDrafts } from './entries'
import { DropTargets } from './library/DropTargets'
import { Notice } from './Notice'
import { Outline } from './Outline'
import { Preview } from './Preview'
import { Source } from './Source'
import { type Opened, usePrompts } from './store'
import { useFreshPrompts } from './sync'
import './prompts.css'

export function PromptsTab(): ReactNode {
  useFreshPrompts()
  const opened = usePrompts((prompts) => prompts.opened)
  const failure = usePrompts((prompts) => prompts.failure)
  return (
    <Main>
      {failure && <Notice>The prompt files could not be read. {failure}</Notice>}
      {opened && <Composer opened={opened} />}
    </Main>
  )
}

function Composer({ opened }: { opened: Opened }): ReactNode {
  // A keystroke is drawn in the editor first, and the composition catches up.
  const drafts = useDeferredValue(usePrompts((prompts) => prompts.drafts))
  const { sources } = opened
  const composition = useMemo(() => composePrompt(withDrafts(sources, drafts)), [sources, drafts])
  const drafted = composition.spans.some(({ file }) => file && drafts.has(file.path))
  return (
    <div className="prompts">
      <div>
        <Outline opened={opened} composition={composition} />
        <Source composition={composition} />
        <Preview composition={composition} drafted={drafted} />
        <DropTargets />
      </div>
    </div>
  )
}
