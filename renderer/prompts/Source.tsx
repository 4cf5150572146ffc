import { Bot, FileDiff, History, Lock, Plus, ToggleLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { withTilde } from '#shared/paths'
import type { Composition } from '#shared/prompt/compose'
import { layerOf } from '#shared/prompt/files'
import { desktop } from '../bridge'
import { Button } from '../controls/Button'
import { ReadOnlyText } from '../controls/ReadOnlyText'
import { VisibleText } from '../controls/VisibleText'
import { useUserHome } from '../state/fleet'
import { type Entry, isOvertaken, textOf } from './entries'
import { FileMenuButton } from './FileMenu'
import {
  actionsFor,
  configure,
  discard,
  isSwitchedOff,
  setSwitch,
  showHistory,
} from './file-actions'
import { LibraryText } from './library/LibraryText'
import { MarkdownEditor } from './MarkdownEditor'
import { Notice } from './Notice'
import { newFile, proposeChange, useEntry, useOpenSource, usePrompts, useSubject } from './store'
import { editFile } from './sync'
import { LAYER_LABELS, reachOf, SCOPE_LABELS } from './wording'

/** The middle column: the open file in its editor, or a generated layer. */
export function Source({ composition }: { composition: Composition }): ReactNode {
  const source = useOpenSource()
  const entry = useEntry(source)
  const generated = composition.spans.find(({ file, layer }) => !file && layer === source)
  return (
    <section className="prompt-source" aria-label="Source">
      {entry && <File key={entry.path} entry={entry} />}
      {generated && (
        <>
          <header className="view-header">
            <h2>{LAYER_LABELS[generated.layer]}</h2>
          </header>
          <Notice icon={Lock}>
            Read-only. Muster writes this from the peers’ settings at each start.
          </Notice>
          <ReadOnlyText
            label="Generated text"
            text={composition.text.slice(generated.start, generated.end)}
          />
        </>
      )}
      {!entry && !generated && (
        <div className="placeholder">
          <p>A prompt is made of Markdown files. Choose one on the left, or write a new one.</p>
          <Button icon={Plus} onClick={() => newFile()}>
            Write a file
          </Button>
        </div>
      )}
    </section>
  )
}

function File({ entry }: { entry: Entry }): ReactNode {
  const { path, scope, name, disk, draft } = entry
  const peer = useSubject()
  const roots = usePrompts((prompts) => prompts.opened?.sources.roots)
  const shown = withTilde(path, useUserHome())
  const preview = (): void => {
    if (draft) proposeChange({ type: 'write', ...draft })
  }
  const editor =
    disk?.problem && !draft ? (
      <div className="spacer" />
    ) : (
      <MarkdownEditor
        text={textOf(entry)}
        onEdit={(text) => editFile(entry, text)}
        onSave={preview}
      />
    )
  return (
    <>
      <header className="view-header">
        <h2 className="truncate" title={shown}>
          <VisibleText text={name} />
        </h2>
        <span className="muted truncate spacer" title={shown}>
          {SCOPE_LABELS[scope]} · reaches {reachOf(scope, peer?.name)}
        </span>
        <Button tone="ghost" icon={History} onClick={() => showHistory(entry)}>
          History
        </Button>
        <FileMenuButton actions={actionsFor(entry, roots ?? [], peer)} />
      </header>
      <Notices entry={entry} onCompare={preview} />
      {scope === 'library' && !disk?.problem ? (
        <LibraryText entry={entry}>{editor}</LibraryText>
      ) : (
        editor
      )}
      <footer className="prompt-footer">
        <span className="muted truncate spacer" title={shown}>
          {draft ? 'Draft, not applied yet' : <VisibleText text={shown} />}
        </span>
        {draft && (
          <>
            <Button onClick={() => discard(path)}>Discard</Button>
            <Button
              tone="primary"
              title={desktop.platform === 'mac' ? '⌘S' : 'Ctrl+S'}
              onClick={preview}
            >
              Preview and apply
            </Button>
          </>
        )}
      </footer>
    </>
  )
}

function Notices({ entry, onCompare }: { entry: Entry; onCompare(): void }): ReactNode {
  const { path, name, disk, draft } = entry
  const peer = useSubject()
  return (
    <>
      {disk?.problem?.type === 'unreadable' && (
        <Notice>
          <VisibleText text={disk.problem.message} />
        </Notice>
      )}
      {disk?.problem?.type === 'link' && peer && (
        <Notice
          action={
            <Button
              onClick={() => configure(peer, { promptLinks: [...peer.promptLinks, disk.target] })}
            >
              Accept
            </Button>
          }
        >
          <VisibleText text={path} /> links out of the folder, to{' '}
          <strong className="mono">
            <VisibleText text={disk.target} />
          </strong>
          . Accept only if {peer.name}’s model may read that file.
        </Notice>
      )}
      {!disk?.problem && isOvertaken(entry) && (
        <Notice action={<Button onClick={onCompare}>Show both</Button>}>
          This file was {disk ? 'changed' : 'deleted'} on disk after you began to edit it. Your
          draft is kept.
        </Notice>
      )}
      {!disk && !draft && (
        <Notice icon={FileDiff}>
          There is no such file now. Restore a version from History, or type to begin it anew.
        </Notice>
      )}
      {peer && isSwitchedOff(entry, peer) && (
        <Notice
          icon={ToggleLeft}
          action={<Button onClick={() => setSwitch(entry, peer, true)}>Switch on</Button>}
        >
          Switched off for {peer.name}.
        </Notice>
      )}
      {layerOf(name) === 'fragments' && (
        <Notice icon={Bot}>A program may rewrite this fragment, and your edit with it.</Notice>
      )}
    </>
  )
}
