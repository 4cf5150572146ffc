import type { ReactNode } from 'react'
import type { LaunchEnvReview, LaunchItem } from '#shared/iapeer'
import { VisibleText } from '../controls/VisibleText'
import './import.css'

/** What accepting a `launch.env` does. Where all of it is new, no row needs to say so. */
export function Review({ review }: { review: LaunchEnvReview }): ReactNode {
  const { problem, items, notes } = review
  const compared = items.some(({ change }) => change !== 'added')
  return (
    <>
      {problem && (
        <p className="field-problem">
          <VisibleText text={problem} />
        </p>
      )}
      {items.length > 0 && (
        <table className="launch-items" aria-label="What launch.env sets">
          <tbody>
            {items.map((item) => (
              <Item key={`${item.kind} ${item.name}`} item={item} compared={compared} />
            ))}
          </tbody>
        </table>
      )}
      <Notes notes={notes} />
    </>
  )
}

function Item({ item, compared }: { item: LaunchItem; compared: boolean }): ReactNode {
  const { kind, name, change, before, after } = item
  return (
    <tr data-change={change}>
      <th scope="row" className={kind === 'variable' ? 'mono' : 'launch-setting'}>
        {name}
      </th>
      <td className="mono">
        {before !== null && change !== 'kept' && (
          <del>
            <VisibleText text={before} />
          </del>
        )}
        {after !== null && <VisibleText text={after} />}
      </td>
      {compared && <td className="launch-change">{change !== 'kept' && change}</td>}
    </tr>
  )
}

export function Notes({ notes }: { notes: string[] }): ReactNode {
  if (notes.length === 0) return null
  return (
    <ul className="import-notes field-hint">
      {notes.map((note, index) => (
        <li key={index}>
          <VisibleText text={note} />
        </li>
      ))}
    </ul>
  )
}
