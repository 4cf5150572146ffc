import { type ReactNode, useId } from 'react'
import type { Question } from '#shared/approval'
import { Choice } from '../controls/Field'
import { VisibleText } from '../controls/VisibleText'
import { type Answer, choose, write } from './answers'

interface QuestionFieldsProps {
  question: Question
  answer: Answer
  onChange(answer: Answer): void
}

export function QuestionFields({ question, answer, onChange }: QuestionFieldsProps): ReactNode {
  const name = useId()
  return (
    <fieldset className="question">
      <legend>
        <VisibleText text={question.text} />
      </legend>
      {question.options.map(({ label, description }) => (
        <Choice
          key={label}
          type={question.multiple ? 'checkbox' : 'radio'}
          name={name}
          label={<VisibleText text={label} />}
          hint={<VisibleText text={description} />}
          checked={answer.chosen.includes(label)}
          onChange={(on) => onChange(choose(question, answer, label, on))}
        />
      ))}
      <input
        className="input"
        aria-label="Your own answer"
        placeholder="Your own answer"
        maxLength={5000}
        value={answer.written}
        onChange={(event) => onChange(write(question, answer, event.target.value))}
      />
    </fieldset>
  )
}
