import { Download, VideoOff } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { Entry } from '#shared/activity'
import { type Absence, describeAbsence } from '#shared/recording/absence'
import { asciicastLines } from '#shared/recording/asciicast'
import type { Clip } from '#shared/recording/clip'
import { loadClip, REACH_MS } from '#shared/recording/load'
import { messageOf } from '#shared/refusal'
import { Headline } from '../activity/Headline'
import { desktop, useClient } from '../bridge'
import { Button } from '../controls/Button'
import { momentOf } from '../controls/times'
import { VisibleText } from '../controls/VisibleText'
import { toast, toastError } from '../state/toasts'
import { openDialog } from '../state/view'
import { Player } from './Player'
import './replay.css'

/** What the window can read and seek in without a wait. */
const MAX_CLIP_BYTES = 8 * 1024 * 1024
/** An arrow key that is held passes entries faster than this. */
const DWELL_MS = 80

type Loaded =
  | { type: 'loading' }
  | { type: 'clip'; clip: Clip }
  | { type: 'absent'; absence: Absence }
  | { type: 'failed'; message: string }

function useClip({ peer, at }: Entry): Loaded {
  const client = useClient()
  const [loaded, setLoaded] = useState<Loaded>({ type: 'loading' })
  const needed = loaded.type === 'loading' || loaded.type === 'failed'
  useEffect(() => {
    if (!client || !peer || !needed) return
    let wanted = true
    const show = (next: Loaded): void => void (wanted && setLoaded(next))
    const span = { at, from: at - REACH_MS, to: at + REACH_MS }
    const timer = setTimeout(() => {
      loadClip(client, peer, span, MAX_CLIP_BYTES).then(
        (clip) =>
          show(
            typeof clip === 'string' ? { type: 'absent', absence: clip } : { type: 'clip', clip },
          ),
        (error) => show({ type: 'failed', message: messageOf(error) }),
      )
    }, DWELL_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [client, peer, at, needed])
  return loaded
}

async function save(clip: Clip, name: string, mark: string): Promise<void> {
  const stamp = new Date(clip.at).toLocaleString('sv').replace(/\D/g, '-')
  const text = [...asciicastLines(clip, `${name}, ${momentOf(clip.at)}`, mark)].join('')
  const title = 'Export as asciicast'
  const path = await desktop.call('file.save', { title, name: `${name}-${stamp}.cast`, text })
  if (path) toast('confirmation', `Saved ${path}`)
}

/** One entry in full, and its peer's terminal around it. Another entry needs another key. */
export function Replay({ entry }: { entry: Entry }): ReactNode {
  const { at, kind, peerName: name, summary, detail } = entry
  const loaded = useClip(entry)
  const clip = loaded.type === 'clip' ? loaded.clip : null
  return (
    <section className="replay" aria-label="Replay">
      <header className="view-header">
        <h2>{name ? 'Replay' : 'Event'}</h2>
        <span className="muted spacer truncate">{momentOf(at)}</span>
        {name && (
          <Button
            icon={Download}
            disabled={!clip}
            onClick={() => clip && save(clip, name, summary).catch(toastError)}
          >
            Export…
          </Button>
        )}
      </header>
      <div className="replay-entry">
        <p>
          <Headline entry={entry} />
        </p>
        <p className={kind === 'approval' ? 'mono muted' : 'muted'}>
          <VisibleText text={detail} />
        </p>
      </div>
      {clip && name ? (
        // At its launch a terminal is still blank.
        <Player name={name} clip={clip} autoplay={kind === 'launch'} />
      ) : (
        <NoPlayer name={name} loaded={loaded} />
      )}
    </section>
  )
}

function NoPlayer({ name, loaded }: { name: string | null; loaded: Loaded }): ReactNode {
  if (name && loaded.type === 'loading')
    return <div className="replay-absent" role="progressbar" aria-label="Loading the recording" />
  const absence = loaded.type === 'absent' ? loaded.absence : null
  return (
    <div className="replay-absent">
      <div className="view-empty">
        <VideoOff />
        <p>{loaded.type === 'failed' ? 'The recording did not load' : 'No recording'}</p>
        <p className="field-hint">
          {!name && 'This is about no one peer, so there is no terminal to show.'}
          {name && absence && describeAbsence(absence, name)}
          {loaded.type === 'failed' && loaded.message}
        </p>
        {(absence === 'off' || absence === 'dropped') && (
          <Button onClick={() => openDialog({ type: 'settings', at: 'recordingPeerMb' })}>
            Settings…
          </Button>
        )}
      </div>
    </div>
  )
}
