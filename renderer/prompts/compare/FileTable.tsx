import type { ReactNode } from 'react'
import { estimateTokens } from '#shared/prompt/compose'
import { switchOf } from '#shared/prompt/files'
import { visibleText } from '#shared/visible-text'
import { countOf } from '#shared/wording'
import { SCOPE_LABELS } from '../wording'
import type { FileRow, Holding } from './file-rows'

interface FileTableProps {
  names: [string, string]
  rows: FileRow[]
}

export function FileTable({ names: [first, second], rows }: FileTableProps): ReactNode {
  if (rows.length === 0) return <p className="muted">Neither has a prompt file.</p>
  const verdicts: Record<FileRow['verdict'], string> = {
    same: 'same',
    differs: 'differs',
    first: `only ${first}`,
    second: `only ${second}`,
    neither: 'neither',
  }
  return (
    <table className="compare-files" aria-label="Files">
      <thead>
        <tr>
          <th>File</th>
          <th>{first}</th>
          <th>{second}</th>
          <th aria-label="Result" />
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={switchOf(row)} data-verdict={row.verdict}>
            <td>
              {visibleText(row.name)}{' '}
              <span className="prompt-scope">{SCOPE_LABELS[row.scope]}</span>
            </td>
            <Cell holding={row.holdings[0]} />
            <Cell holding={row.holdings[1]} />
            <td>{verdicts[row.verdict]}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function Cell({ holding }: { holding: Holding }): ReactNode {
  if (holding.state === 'absent') return <td data-state="absent">none</td>
  const { state, file } = holding
  return (
    <td data-state={state} title={file.problem?.message ?? file.path}>
      {state === 'on' ? countOf(estimateTokens(file.text), 'token') : state}
    </td>
  )
}
