import { CopyPlus, GripVertical } from 'lucide-react'
import { type DragEvent, type ReactNode, useEffect } from 'react'
import { VisibleText } from '../../controls/VisibleText'
import type { Entry } from '../entries'
import { FileContextMenu } from '../FileMenu'
import { actionsFor, type FileAction } from '../file-actions'
import { runRowKey, useFocusOnArrival } from '../row-keys'
import { DraftMark, EntryTokens } from '../row-parts'
import { openFile, useOpenSource, useSubject } from '../store'
import { askWhere, isUsable } from './placement'
import { useLibrary } from './store'
import { DRAGGED_TEXT } from './use-text-drop'

function endDrag(path: string): void {
  if (useLibrary.getState().dragged?.path === path) useLibrary.setState({ dragged: null })
}

export function LibraryRow({ entry, excerpt }: { entry: Entry; excerpt: string }): ReactNode {
  const { path, name } = entry
  const peer = useSubject()
  const current = useOpenSource() === path
  const button = useFocusOnArrival(current)
  const usable = isUsable(entry)
  const use: FileAction = {
    label: 'Use…',
    icon: CopyPlus,
    key: 'u',
    run: () => askWhere(entry, peer?.id ?? null),
  }
  const actions = [...(usable ? [use] : []), ...actionsFor(entry, [], null)]
  const onDragStart = ({ dataTransfer }: DragEvent): void => {
    dataTransfer.setData(DRAGGED_TEXT, path)
    dataTransfer.effectAllowed = 'copy'
    useLibrary.setState({ dragged: entry })
  }
  // A row that vanishes in the middle of its drag never hears the end of it.
  useEffect(() => () => endDrag(path), [path])

  return (
    <FileContextMenu actions={actions}>
      <div className="prompt-row library-row" data-file={`library/${name}`} data-current={current}>
        <button
          type="button"
          ref={button}
          draggable={usable}
          data-source={path}
          aria-current={current}
          onClick={() => openFile(path)}
          onKeyDown={(event) => runRowKey(event, path, actions)}
          onDragStart={onDragStart}
          onDragEnd={() => endDrag(path)}
        >
          <GripVertical className="muted" />
          <span className="truncate">
            <VisibleText text={name} />
          </span>
          <DraftMark entry={entry} />
          <span className="spacer" />
          <EntryTokens entry={entry} />
        </button>
        {excerpt && (
          <p className="library-excerpt truncate">
            <VisibleText text={excerpt} />
          </p>
        )}
      </div>
    </FileContextMenu>
  )
}
