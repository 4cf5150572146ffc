import { type ReactNode, useState } from 'react'
import type { Params } from '#shared/protocol/commands'
import { messageOf } from '#shared/refusal'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { Part, Words } from './parts'

type Question = Params<'desk.advise'>

/** Buttons that ask the advisor, and its latest answer. */
export function Advisor({
  questions,
  children,
}: {
  questions: Record<string, Question | null>
  children?: ReactNode
}): ReactNode {
  const [words, setWords] = useState('')
  const ask = (question: Question): void => {
    setWords('Asking…')
    engine.call('desk.advise', question).then(
      ({ answer, reason }) => setWords([answer ?? 'No advice.', reason].flat().join('\n')),
      (error: unknown) => setWords(messageOf(error)),
    )
  }
  return (
    <Part title="Advisor">
      <div className="desk-actions">
        {children}
        {Object.entries(questions).map(([label, question]) => (
          <Button key={label} disabled={!question} onClick={() => question && ask(question)}>
            {label}
          </Button>
        ))}
      </div>
      {words && <Words text={words} />}
    </Part>
  )
}
